project(
  'rescap',
  'c',
  version: '1.1.0',
  license: 'BSD-3-Clause',
  meson_version: '>= 1.0.1',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3'],
)

cc = meson.get_compiler('c')
if cc.get_argument_syntax() == 'msvc'
  error('rescap needs gcc or clang. On Windows, install its wheel, or build with MinGW-w64.')
endif
warnings = ['-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla']
warnings += '-Wno-missing-field-initializers' # the code relies on C's zeroing of the rest
add_project_arguments(cc.get_supported_arguments(warnings), language: 'c')

if get_option('python')
  python = import('python').find_installation(pure: false)
else
  python = find_program('python3', native: true)
endif
names = [python, files('lib/names.py')]
windows = host_machine.system() == 'windows'
macos = host_machine.system() == 'darwin'

if macos
  add_project_arguments('-D_DARWIN_C_SOURCE', language: 'c')
elif windows
  add_project_arguments('-D__USE_MINGW_ANSI_STDIO', language: 'c') # C's printf, not Microsoft's
  if cc.get_id() == 'gcc'
    mingw = ['-Wno-format'] # it would check the formats as Microsoft's
    mingw += '-Wno-maybe-uninitialized' # it takes structures passed by value for that
    mingw += '-Wa,-muse-unaligned-vector-move' # it cannot align the stack for AVX (gcc bug 54412)
    mingw += '-mcmodel=small' # or internal names would stay in the archive, as .refptr.NAME
    add_project_arguments(mingw, language: 'c')
    add_project_link_arguments('-static', language: 'c') # no DLL of the compiler's to carry
  endif
endif

subdir('lib/linalg/blas')
libm = cc.find_library('m', required: false)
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
    required += 'sleef'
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
