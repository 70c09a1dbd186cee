cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  # The examples alone must not pass for the whole suite.
  advice = 'cmocka was not found, so the tests were not built. Run tools/dev test, or install it.'
  test('cmocka is missing', python, args: ['-c', 'raise SystemExit("@0@")'.format(advice)])
  subdir_done()
endif

# Each folder names its programs. Those in `on_every_isa` run once for each instruction set.
once = []
on_every_isa = []
subdir('base')
subdir('linalg')
subdir('kernels')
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

test_dep = declare_dependency(
  compile_args: ['-D_GNU_SOURCE', '-DTESTS_FOLDER="@0@"'.format(meson.current_source_dir())],
  include_directories: [internal_headers, include_directories('.')],
  dependencies: [internals_dep, cmocka],
)

# Counts over many recordings show an instrumented or emulated build nothing new, and neither threads
# nor lines depend on the instruction set.
statistical = [
  'capacity/intervals', 'estimate/calibration', 'estimate/scatter', 'recording/clean',
  'slow/calibration',
]
sanitizer = get_option('b_sanitize')
instrumented = sanitizer != 'none' or get_option('b_coverage')
emulated = meson.is_cross_build() and host_machine.cpu_family() != build_machine.cpu_family()
tried_sets = sanitizer == 'thread' or get_option('b_coverage') ? [''] : instruction_sets.keys()

foreach name : once + on_every_isa
  if (instrumented or emulated) and name in statistical
    continue
  endif
  program = executable(name.underscorify(), name + '.c', dependencies: test_dep)
  foreach isa : name in on_every_isa ? tried_sets : ['']
    test(
      (name + ' ' + isa).strip(),
      program,
      env: {'RESCAP_ISA': isa},
      suite: name.split('/')[0],
      timeout: 300,
    )
  endforeach
endforeach

# These map memory, fork, or start the command and the tools of Linux.
if not meson.is_cross_build() and not windows
  if is_variable('command')
    subdir('command')
    subdir('fuzz')
    subdir('docs')
  endif
  subdir('safety')
  subdir('install')
  subdir('bench')
endif
