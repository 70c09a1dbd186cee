internal_headers = [public_headers, include_directories('.')]
library_flags = ['-D_GNU_SOURCE', '-DRC_PROJECT_VERSION="@0@"'.format(meson.project_version())]
library_flags += vector_math_flags
library_flags += '-ffp-contract=off' # extended precision counts on each operation's rounding
library_flags += '-fno-lto' # the archive's names are hidden in machine code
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

# For the command, the tests and the Python package.
internals = static_library(
  'internals',
  sources,
  c_args: library_flags,
  link_whole: kernels,
  include_directories: internal_headers,
  dependencies: dependencies,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
internals_dep = declare_dependency(
  include_directories: public_headers,
  link_with: internals,
  dependencies: dependencies,
)

exports = {}
if windows
  listed = custom_target(
    output: 'rescap.def',
    command: [names, 'exports', '@OUTPUT@'],
    depends: internals,
  )
  exports = {'vs_module_defs': listed}
elif not macos
  version_script = '-Wl,--version-script=' + meson.current_source_dir() / 'rescap.map'
  exports = {'link_args': version_script, 'link_depends': files('rescap.map')}
endif
rescap = shared_library(
  'rescap',
  link_whole: internals,
  dependencies: dependencies,
  version: '1.0.0',
  install: true,
  install_rpath: blas_rpath,
  kwargs: exports,
)

# The archive holds one object, so that the names which its files share need not be global.
objcopy = macos ? '' : find_program('objcopy')
objects = []
foreach part : [internals] + kernels
  objects += part.extract_all_objects(recursive: false)
endforeach
linked = custom_target(
  input: objects,
  output: 'rescap.o',
  command: [names, 'hide', '@OUTPUT@', objcopy, cc.cmd_array(), '@INPUT@'],
)
archive = static_library('rescap', linked, pic: true, install: true)

rescap_dep = declare_dependency(include_directories: public_headers, link_with: rescap)
rescap_static_dep = declare_dependency(
  include_directories: public_headers,
  link_with: archive,
  dependencies: dependencies,
)
meson.override_dependency('rescap', rescap_dep, static: false)
meson.override_dependency('rescap', rescap_static_dep, static: true)
