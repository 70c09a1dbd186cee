# The wheel: the package, its declarations for cffi, and in rescap/lib the library and the command.
package = python.get_install_dir() / 'rescap'
wheel = {'install_tag': 'python-runtime'}
native = wheel + {'install': true, 'install_dir': package / 'lib', 'install_rpath': blas_rpath}

foreach folder : ['rescap', '_rescap_command']
  install_subdir(
    folder,
    install_dir: python.get_install_dir(),
    exclude_directories: '__pycache__',
    kwargs: wheel,
  )
endforeach
declarations = custom_target(
  output: '_declarations.py',
  command: [python, files('../declare.py'), 'cffi', '@OUTPUT@'],
  build_always_stale: true, # it reads every header
  install: true,
  install_dir: package,
  kwargs: wheel,
)

# A BLAS from scipy-openblas32 is carried too, with its licences. On macOS it looks in ../.dylibs.
if blas_is_package
  own_folder = {'linux': '$ORIGIN', 'darwin': '@loader_path'}.get(host_machine.system(), '')
  native += {'install_rpath': own_folder}
  if macos and meson.is_cross_build() # meson-python cannot edit such a program on Linux
    native += {'install_rpath': '', 'build_rpath': own_folder}
  endif
  listing = 'import glob, sys; print(*glob.glob(glob.escape(sys.argv[1]) + sys.argv[2]), sep="\\n")'
  foreach pattern, folder : {
    '/lib/*.so*': 'lib',
    '/lib/*.d[ly]*': 'lib',
    '/.dylibs/*': '.dylibs',
    '-*.dist-info/licenses/*': 'lib',
  }
    found = run_command(python, '-c', listing, blas_name, pattern, check: true).stdout().strip()
    install_data(found == '' ? [] : found.split('\n'), install_dir: package / folder, kwargs: wheel)
  endforeach
endif

# MinGW-w64's libraries are linked in.
licence = meson.get_external_property('runtime_licence', '')
if licence != ''
  install_data(licence, rename: 'LICENSE-runtime.txt', install_dir: package / 'lib', kwargs: wheel)
endif

suffix = {'windows': 'dll', 'darwin': 'dylib'}.get(host_machine.system(), 'so')
bundled = shared_module(
  'rescap',
  'callbacks.c',
  link_args: windows ? '-Wl,--export-all-symbols' : [],
  include_directories: public_headers,
  name_suffix: suffix,
  link_whole: internals,
  dependencies: dependencies,
  kwargs: native,
)
bundled_command = executable(
  'rescap',
  command_alone,
  link_with: command_parts,
  dependencies: command_dep,
  kwargs: native,
)
alias_target('python', declarations, bundled, bundled_command)
