sources += files(
  'fold.c',
  'follow.c',
  'grid.c',
  'held.c',
  'latency.c',
  'lines.c',
  'nodes.c',
  'pace.c',
  'probe.c',
  'signal.c',
  'symbols.c',
  'trace.c',
)
