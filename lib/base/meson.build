sources += files('arena.c', 'components.c', 'error.c', 'keep.c', 'options.c', 'order.c', 'parallel.c', 'processors.c', 'random.c', 'view.c')
