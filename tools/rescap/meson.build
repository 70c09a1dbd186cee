matio = dependency('matio', required: get_option('matio'))
hdf5 = dependency('hdf5', language: 'c', required: get_option('hdf5'))
libzip = dependency('libzip', required: get_option('libzip'))
mpi_package = get_option('mpi_package')
mpi = dependency('', required: false)
if mpi_package == '' and get_option('mpi').allowed()
  mpi = dependency('mpi', language: 'c', required: false)
endif
if not mpi.found() # meson 1.0 does not look for MPICH
  mpi = dependency(mpi_package == '' ? 'mpich' : mpi_package, required: get_option('mpi'))
endif
helper_folder = get_option('prefix') / get_option('libexecdir') / 'rescap'
if get_option('python') # a wheel must not start the programs of another installation
  helper_folder = ''
endif

os_flags = ['-D_GNU_SOURCE', '-Wno-missing-field-initializers']
os_parts = static_library('os', 'os/text.c', windows ? 'os/windows.c' : 'os/posix.c', c_args: os_flags)
os_dep = declare_dependency(
  compile_args: os_flags,
  link_with: os_parts,
  sources: windows ? import('windows').compile_resources('os/windows.rc', depend_files: 'os/windows.manifest') : [],
)

# The command sees the public headers only.
command_dep = declare_dependency(
  compile_args: [
    '-DHELPER_FOLDER="@0@"'.format(helper_folder),
    have_openblas ? '-DHAVE_OPENBLAS' : [],
  ],
  include_directories: include_directories('.'),
  dependencies: [internals_dep, os_dep],
)

readers = files(
  'gather/channels.c',
  'gather/clocks.c',
  'gather/columns.c',
  'gather/shapes.c',
  'gather/splits.c',
  'gather/time_columns.c',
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
  'job_run.c',
  'main.c',
  'model.c',
  'options.c',
  'recording.c',
  'simulate.c',
  'sweep/cluster.c',
  'sweep/grid.c',
  'sweep/journal.c',
  'sweep/plot.c',
  'sweep/sweep.c',
  'sweep/table.c',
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

command_alone = files('sweep/alone.c')
command = executable('rescap', command_alone, dependencies: command_dep, kwargs: with_parts)
if not windows
  run_command('ln', '-sfn', 'tools/rescap/rescap', meson.project_build_root() / 'rescap', check: false)
endif

# These libraries are slow to load, so each is linked into a program of its own.
command_helpers = []
containers = [['mat', 'matlab', matio], ['hdf5', 'hdf5', hdf5], ['npz', 'npz', libzip]]
foreach container : containers
  if container[2].found()
    command_helpers += executable(
      'rescap-' + container[0],
      'helpers/@0@.c'.format(container[1]),
      'helpers/answer.c',
      dependencies: [os_dep, container[2]],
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

if not meson.is_cross_build() and not windows
  custom_target(
    output: 'rescap.1',
    command: [command, '--man-page'],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endif
