project(
  'rescap',
  'c',
  version: '1.1.0',
  license: 'BSD-3-Clause',
  meson_version: '>= 1.0.1',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3'],
)

cc = meson.get_compiler('c')
warnings = ['-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla']
warnings += '-Wno-missing-field-initializers' # the code relies on C's zeroing of the rest
add_project_arguments(cc.get_supported_arguments(warnings), language: 'c')

# Debian keeps LAPACKE apart from OpenBLAS; conda-forge and FlexiBLAS have it inside.
blas = [dependency(get_option('blas'))]
if not cc.has_function('LAPACKE_dgeqrf_work', dependencies: blas)
  blas = [dependency('lapacke')] + blas
endif
have_openblas = cc.has_function('openblas_get_parallel', dependencies: blas)
# What is installed must find a BLAS that lives apart, or the system's would stand in for it.
blas_folder = blas[-1].get_variable(pkgconfig: 'libdir', default_value: '')
blas_rpath = blas_folder.startswith('/usr/lib') or blas_folder.startswith('/lib') ? '' : blas_folder
libm = cc.find_library('m', required: false)
required = blas  # what rescap.pc names
dependencies = blas + [libm, dependency('threads')]

# Vector tanh, exp and sin. glibc's libm brings libmvec with it; SLEEF is linked as a shared library.
vector_math = get_option('vector_math')
vector_math_flags = []
if vector_math.allowed() and cc.has_function('_ZGVeN8v_tanh', dependencies: libm)
  vector_math_flags = ['-DRC_HAVE_LIBMVEC']
elif vector_math.allowed() and host_machine.cpu_family() in ['x86_64', 'aarch64']
  sleef = dependency('sleef', required: vector_math)
  if sleef.found()
    vector_math_flags = ['-DRC_HAVE_SLEEF']
    dependencies += sleef
    required += sleef
  endif
endif

public_headers = include_directories('include')
install_subdir('include/rescap', install_dir: get_option('includedir'))

subdir('lib')
subdir('pkgconfig')
if get_option('command').disable_auto_if(meson.is_subproject()).allowed()
  subdir('tools/rescap')
endif
if get_option('python')
  subdir('bindings/python')
endif
if get_option('tests').disable_auto_if(meson.is_subproject()).allowed()
  subdir('doc')
  subdir('tests')
endif
