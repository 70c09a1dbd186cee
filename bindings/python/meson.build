# The wheel: the package, its declarations for cffi, and a copy of the library.
package = {'install': true, 'install_dir': python.get_install_dir() / 'rescap'}
package += {'install_tag': 'python-runtime'}

install_subdir(
  'rescap',
  install_dir: python.get_install_dir(),
  install_tag: 'python-runtime',
  exclude_directories: '__pycache__',
)
declarations = custom_target(
  output: '_declarations.py',
  command: [python, files('../declare.py'), 'cffi', '@OUTPUT@'],
  build_always_stale: true, # it reads every header
  kwargs: package,
)
bundled = shared_module(
  'rescap',
  'pace.c',
  include_directories: public_headers,
  name_suffix: 'so',
  link_whole: internals,
  dependencies: dependencies,
  install_rpath: blas_rpath,
  kwargs: package,
)
alias_target('python', declarations, bundled)
