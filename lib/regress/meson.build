sources += files('algebra.c', 'chance.c', 'gram.c', 'lags.c', 'regression.c', 'selection.c', 'whiten.c', 'worth.c')
