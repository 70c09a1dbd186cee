# The quick checks. `tools/dev packaging` runs the rest of this folder.
tools = meson.project_source_root() / 'tools'

test('install/headers', files('headers'), suite: 'install')
test('install/reference', python, args: ['-B', tools / 'reference.py', '--check'], suite: 'install')

# Instrumented builds add symbols of their own.
if is_variable('trials') and get_option('b_sanitize') == 'none' and not get_option('b_coverage')
  test(
    'install/symbols',
    python,
    args: ['-B', files('symbols.py'), rescap, archive, trials],
    env: {'PYTHONPATH': tools},
    suite: 'install',
  )
endif

if is_variable('command')
  test(
    'install/clusters',
    python,
    args: ['-B', files('clusters.py'), command, mpi.found() and mpirun.found() ? mpirun.full_path() : ''],
    env: {'INSTALLED_MPI_HELPER': helper_folder / 'rescap-mpi'},
    depends: command_helpers,
    suite: 'install',
    timeout: 300,
  )
endif
