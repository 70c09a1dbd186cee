internal_headers = [public_headers, include_directories('.')]
library_flags = ['-D_GNU_SOURCE', '-DRC_PROJECT_VERSION="@0@"'.format(meson.project_version())]
library_flags += vector_math_flags
library_flags += '-ffp-contract=off' # extended precision counts on each operation's rounding
if have_openblas
  library_flags += '-DRC_HAVE_OPENBLAS'
endif

# Each folder uses only those before it.
sources = []
subdir('base')
subdir('kernels')
subdir('linalg')
subdir('input')
subdir('system')
subdir('linear')
subdir('regress')
subdir('trace')
subdir('recording')
subdir('estimate')
subdir('slow')
subdir('capacity')
subdir('task')

version_script = '-Wl,--version-script=' + meson.current_source_dir() / 'rescap.map'
rescap = both_libraries(
  'rescap',
  sources,
  c_args: library_flags,
  link_args: cc.get_supported_link_arguments(version_script),
  link_depends: 'rescap.map',
  link_whole: kernels,
  include_directories: internal_headers,
  dependencies: dependencies,
  gnu_symbol_visibility: 'hidden',
  version: '1.0.0',
  install: true,
  install_rpath: blas_rpath,
)

rescap_dep = declare_dependency(include_directories: public_headers, link_with: rescap)
rescap_static_dep = declare_dependency(
  include_directories: public_headers,
  link_with: rescap.get_static_lib(),
  dependencies: dependencies,
)
meson.override_dependency('rescap', rescap_dep, static: false)
meson.override_dependency('rescap', rescap_static_dep, static: true)
