# Finds the BLAS. `required` and `private_libraries` are what an installed archive must name for it.
blas_name = get_option('blas')
if blas_name == 'scipy-openblas32'
  locate = 'import scipy_openblas32 as package; print(package.__path__[0])'
  blas_name = run_command(python, '-c', locate, check: true).stdout().strip()
endif

# The folder of a scipy-openblas32 package, which may be one for another machine.
blas_is_package = import('fs').is_absolute(blas_name)
if blas_is_package
  blas_folder = blas_name / 'lib'
  prefixed = configure_file(
    output: 'prefixed.h',
    command: [names, 'prefixed', '@OUTPUT@', blas_name / 'include'],
  )
  private_libraries = ['-L' + blas_folder, '-lscipy_openblas']
  linking = {'dependencies': cc.find_library('scipy_openblas', dirs: blas_folder)}
  if get_option('python') and not windows # meson would leave the folder in the wheel's search path
    linking = {'link_args': private_libraries}
  endif
  blas = [
    declare_dependency(
      compile_args: [
        '-isystem' + blas_name / 'include',
        '-include' + meson.current_build_dir() / 'prefixed.h',
      ],
      kwargs: linking,
    ),
  ]
  have_openblas = true
  required = []
else
  # Debian keeps LAPACKE apart from OpenBLAS; conda-forge and FlexiBLAS have it inside.
  required = [blas_name]
  blas = [dependency(blas_name)]
  if not cc.has_function('LAPACKE_dgeqrf_work', dependencies: blas)
    required = ['lapacke'] + required
    blas = [dependency('lapacke')] + blas
  endif
  have_openblas = cc.has_function('openblas_get_parallel', dependencies: blas)
  blas_folder = blas[-1].get_variable(pkgconfig: 'libdir', default_value: '')
  private_libraries = []
endif

# What is installed must find a BLAS that lives apart, or the system's would stand in for it.
blas_rpath = blas_folder.startswith('/usr/lib') or blas_folder.startswith('/lib') ? '' : blas_folder

# The headers may say that integers have 64 bits. Where they do not, the library itself shows it.
headers = '#include <cblas.h>\n#include <lapacke.h>'
too_wide = false
foreach type : ['blasint', 'CBLAS_INT', 'lapack_int']
  too_wide = too_wide or cc.sizeof(type, prefix: headers, dependencies: blas) > 4
endforeach
if not too_wide and not blas_is_package and not meson.is_cross_build()
  probe = cc.run(files('width.c'), dependencies: blas, name: 'LAPACK has 32-bit integers')
  too_wide = probe.compiled() and probe.returncode() == 64
endif
if too_wide
  error(
    'The BLAS "@0@" has 64-bit integers (ILP64). rescap needs one with 32-bit integers,'.format(blas_name),
    'such as -Dblas=openblas.',
  )
endif
