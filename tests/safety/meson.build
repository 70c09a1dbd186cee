wraps = ['-Wl,--wrap=calloc', '-Wl,--wrap=free', '-Wl,--wrap=pthread_create']
if not cc.has_multi_link_arguments(wraps)
  subdir_done()
endif

trial_sources = [
  'arguments.c', 'linear.c', 'parts.c', 'readers.c', 'recordings.c',
  'scenarios.c', 'task.c', 'trace.c', 'trial.c',
]
trials = static_library('trials', trial_sources, dependencies: test_dep)
with_trials = {'link_with': trials, 'link_args': wraps, 'c_args': library_flags}
safety = {'suite': 'safety', 'timeout': 600, 'priority': 1} # the longest go first

fault_words = get_option('buildtype') == 'release' ? ['--exhaustive'] : []
if sanitizer == 'thread' # only the calling thread's allocations are made to fail
  fault_words = ['--no-allocations']
endif

foreach name, how : {
  'faults': with_trials,
  'hostile': with_trials,
  'limits': {'link_args': wraps[0]},
  'units': {},
}
  program = executable(name, name + '.c', dependencies: test_dep, kwargs: how)
  test(
    'safety/' + name,
    program,
    args: name == 'faults' ? fault_words : [],
    env: {'OPENBLAS_NUM_THREADS': '1'},
    kwargs: safety,
  )
endforeach

fs = import('fs')
hosts = executable('hosts', 'hosts.c', dependencies: test_dep, kwargs: with_trials)
localedef = find_program('localedef', required: false)
if localedef.found() and fs.exists('/usr/share/i18n/locales/de_DE')
  locale = custom_target(
    output: 'de_DE',
    command: [localedef, '-i', 'de_DE', '-f', 'ISO-8859-1', '@OUTPUT@'],
  )
  test('safety/hosts', hosts, env: {'LOCPATH': meson.current_build_dir()}, depends: locale, kwargs: safety)
else
  test('safety/hosts', hosts, kwargs: safety)
endif

# Debian keeps its other builds of OpenBLAS beside the usual one.
foreach build, threading : {'serial': '0', 'openmp': '2'}
  folder = blas_folder / '..' / 'openblas-' + build
  if fs.is_dir(folder) and get_option('buildtype') == 'release'
    environment = {'LD_LIBRARY_PATH': folder, 'EXPECTED_BLAS_THREADING': threading}
    test('safety/hosts ' + build, hosts, env: environment, kwargs: safety)
  endif
endforeach
