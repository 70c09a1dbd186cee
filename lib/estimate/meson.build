sources += files(
  'robust.c',
  'fit.c',
  'average.c',
  'ipc.c',
  'pool.c',
  'ridge.c',
  'scan.c',
  'search.c',
  'significance.c',
  'summary.c',
  'term.c',
)
