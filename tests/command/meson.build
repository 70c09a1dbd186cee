numbers = executable(
  'numbers',
  'numbers.c',
  link_with: command_parts,
  dependencies: [command_dep, test_dep],
)
test('command/numbers', numbers, suite: 'command')

# The others run the command as a user would, with Python's standard library alone.
mpirun = find_program('mpirun.' + mpi.name(), 'mpirun', required: false)
write_hdf5 = hdf5.found() ? [executable('write_hdf5', 'write_hdf5.c', dependencies: hdf5)] : []
environment = {
  'WRITE_HDF5': hdf5.found() ? write_hdf5[0].full_path() : '',
  'RESCAP_HAS_LIBZIP': libzip.found() ? 'yes' : '',
  'RESCAP': command.full_path(),
  'RESCAP_HAS_MATIO': matio.found() ? 'yes' : '',
  'MPIRUN': mpi.found() and mpirun.found() ? mpirun.full_path() : '',
}
test(
  'command/figures',
  files('../../doc/examples/figures.sh'),
  args: '300',
  env: environment,
  workdir: meson.current_build_dir(),
  depends: command,
  suite: 'command',
  timeout: 300,
)
foreach name : ['text', 'arrays', 'matrices', 'graphs', 'trials', 'pairing', 'findings', 'traces', 'jobs', 'help', 'modes', 'outputs', 'sweeps', 'tasks']
  test(
    'command/' + name,
    find_program('python3'),
    args: ['-B', files('test_@0@.py'.format(name))],
    env: environment,
    depends: [command, command_helpers, write_hdf5],
    suite: 'command',
    timeout: 300,
    priority: name == 'help' ? 1 : 0, # the longest go first
  )
endforeach
