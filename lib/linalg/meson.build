sources += files('blas.c', 'dense.c', 'krylov.c', 'reflect.c', 'schur.c', 'triangle.c')
