sources += files('bank.c', 'judge.c', 'poles.c', 'reverse.c', 'total.c')
