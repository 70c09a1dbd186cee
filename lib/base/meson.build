sources += files('arena.c', 'arguments.c', 'components.c', 'error.c', 'options.c', 'order.c', 'parallel.c', 'processors.c', 'random.c', 'view.c')
