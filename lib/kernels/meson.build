sources += files('dispatch.c')

# Each is built once for each instruction set.
kernel_sources = files('cosine.c', 'lagged.c', 'network.c', 'reaction.c', 'residues.c', 'sections.c', 'series.c')
kernel_sources += files('periodogram.c')

# These are built in single precision too, and the first in fixed point for the sets listed below.
fixed_kernel_sources = files('multiply.c', 'targets.c')
single_kernel_sources = fixed_kernel_sources + files('witnesses.c')

instruction_sets = {'portable': []}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {
    'avx2': ['-DRC_BUILD_AVX2', '-mavx2', '-mfma'],
    'avx512': ['-DRC_BUILD_AVX512', '-mavx512f', '-mavx512dq', '-mavx512vl', '-mfma'],
  }
endif

fixed_point_flags = {'avx2': [], 'avx512': ['-mavx512bw', '-mavx512vnni']}

kernels = []
foreach name, flags : instruction_sets
  foreach precision, build : {
    'double': [kernel_sources + single_kernel_sources, []],
    'single': [single_kernel_sources, ['-DRC_SINGLE']],
    'fixed': [
      name in fixed_point_flags ? fixed_kernel_sources : [],
      ['-DRC_SINGLE', '-DRC_FIXED'] + fixed_point_flags.get(name, []),
    ],
  }
    if build[0].length() > 0
    kernels += static_library(
      name + '-' + precision,
      build[0],
      c_args: library_flags + flags + build[1] + ['-ffp-contract=fast', '-fno-math-errno'],
      include_directories: internal_headers,
      dependencies: dependencies,
      gnu_symbol_visibility: 'hidden',
      pic: true,
    )
    endif
  endforeach
endforeach
