# `meson test -C build --benchmark --verbose NAME` prints one of these.
foreach name : ['features', 'accuracy', 'ipc_calibration', 'linear', 'memory_calibration', 'stream', 'traces']
  program = executable(name, name + '.c', dependencies: test_dep, build_by_default: false)
  # The workers call no BLAS, and its idle threads would spin on their cores.
  benchmark(name, program, env: {'OPENBLAS_THREAD_TIMEOUT': '4'}, timeout: 0)
  if name == 'features' and 'avx2' in instruction_sets
    benchmark('features-avx2', program, env: {'OPENBLAS_THREAD_TIMEOUT': '4', 'RESCAP_ISA': 'avx2'}, timeout: 0)
  endif
endforeach
