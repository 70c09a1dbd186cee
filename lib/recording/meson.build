sources += files('repeats.c')
