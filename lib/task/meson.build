sources += files(
  'compare.c',
  'readout.c',
  'scores.c',
  'sine.c',
  'split.c',
  'targets.c',
  'task.c',
)
