matio = dependency('matio', required: get_option('matio'))
hdf5 = dependency('hdf5', language: 'c', required: get_option('hdf5'))
libzip = dependency('libzip', required: get_option('libzip'))
mpi = dependency('mpi', language: 'c', required: get_option('mpi'))
helper_folder = get_option('prefix') / get_option('libexecdir') / 'rescap'

# The command sees the public headers only.
command_dep = declare_dependency(
  compile_args: [
    '-D_GNU_SOURCE',
    '-DHELPER_FOLDER="@0@"'.format(helper_folder),
    '-Wno-missing-field-initializers',
    have_openblas ? '-DHAVE_OPENBLAS' : [],
  ],
  include_directories: include_directories('.'),
  dependencies: rescap_static_dep,
)

readers = files(
  'gather/channels.c',
  'gather/clocks.c',
  'gather/columns.c',
  'gather/pieces.c',
  'gather/shapes.c',
  'read/cells.c',
  'read/delimited.c',
  'read/edges.c',
  'read/entries.c',
  'read/file.c',
  'read/layout.c',
  'read/market.c',
  'read/matrix.c',
  'read/npy.c',
  'read/number.c',
  'read/source.c',
  'read/table.c',
  'read/view.c',
  'scope.c',
  'write/text.c',
)

command_parts = static_library(
  'command',
  readers,
  'arguments.c',
  'benchmark.c',
  'compare/compare.c',
  'compare/write.c',
  'gather/parts.c',
  'gather/trials.c',
  'help.c',
  'main.c',
  'model.c',
  'options.c',
  'recording.c',
  'simulate.c',
  'sweep/grid.c',
  'sweep/journal.c',
  'sweep/plot.c',
  'sweep/sweep.c',
  'sweep/table.c',
  'task.c',
  'write/arrays.c',
  'write/channels.c',
  'write/findings.c',
  'write/json.c',
  'write/output.c',
  'write/plot.c',
  'write/progress.c',
  'write/report.c',
  'write/results.c',
  'write/scores.c',
  'write/svg.c',
  dependencies: command_dep,
)
with_parts = {'link_with': command_parts, 'install': true, 'install_rpath': blas_rpath}

command = executable('rescap', 'sweep/alone.c', dependencies: command_dep, kwargs: with_parts)
run_command('ln', '-sfn', 'tools/rescap/rescap', meson.project_build_root() / 'rescap', check: false)

# These libraries are slow to load, so each is linked into a program of its own.
command_helpers = []
containers = [['mat', 'matlab', matio], ['hdf5', 'hdf5', hdf5], ['npz', 'npz', libzip]]
foreach container : containers
  if container[2].found()
    command_helpers += executable(
      'rescap-' + container[0],
      'helpers/@0@.c'.format(container[1]),
      'helpers/answer.c',
      c_args: '-D_GNU_SOURCE',
      dependencies: container[2],
      install: true,
      install_dir: helper_folder,
    )
  endif
endforeach
if mpi.found()
  command_helpers += executable(
    'rescap-mpi',
    'sweep/mpi.c',
    dependencies: [command_dep, mpi],
    install_dir: helper_folder,
    kwargs: with_parts,
  )
endif
alias_target('command', command, command_helpers)

if meson.can_run_host_binaries()
  custom_target(
    output: 'rescap.1',
    command: [command, '--man-page'],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endif
