/* The command owns its process, so unlike the library it may set the BLAS's threads. */
#ifndef COMMAND_THREADS_H
#define COMMAND_THREADS_H

#include "../../lib/base/processors.h"

#ifdef HAVE_OPENBLAS
int openblas_get_num_threads(void);
void openblas_set_num_threads(int count);
#endif

/* Only some builds of the BLAS have these, and only ELF lets a program do without. */
#ifdef __ELF__
__attribute__((weak)) int blas_thread_shutdown_(void); /* what OpenBLAS itself calls before fork */
__attribute__((weak)) void omp_set_num_threads(int count);
#define CALL_IF_PRESENT(function, arguments) ((function) ? (void)function arguments : (void)0)
#else
#define CALL_IF_PRESENT(function, arguments) ((void)0)
#endif

/* 0 leaves the BLAS its own count, as far as there are processors for it. */
static inline void set_blas_threads(size_t threads) {
#ifdef HAVE_OPENBLAS
    if (!threads && (size_t)openblas_get_num_threads() > rc_processors())
        threads = rc_processors();
    if (threads)
        openblas_set_num_threads(threads < 1024 ? (int)threads : 1024);
    if (threads == 1)
        CALL_IF_PRESENT(blas_thread_shutdown_, ());
#endif
    (void)threads;
}

/* A BLAS built with OpenMP keeps a count for each thread, and a new thread does not inherit it. */
static inline void keep_blas_on_this_thread(void) {
    CALL_IF_PRESENT(omp_set_num_threads, (1));
}

#endif
