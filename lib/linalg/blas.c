#include "linalg/blas.h"

#include "base/sizes.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t vacancy = PTHREAD_COND_INITIALIZER;
static size_t callers, most_callers;

/* A threaded OpenBLAS has a table of twice MAX_THREADS buffers, of which its workers may hold half.
 * An unknown library is taken for a serial one. */
static size_t callers_allowed(void) {
#ifdef RC_HAVE_OPENBLAS
    const char *setting = strstr(openblas_get_config(), "MAX_THREADS=");
    if (openblas_get_parallel() != 0 && setting)
        return rc_max(strtoul(strchr(setting, '=') + 1, NULL, 10), 1);
#endif
    return 1;
}

void rc_blas_enter(void) {
    pthread_mutex_lock(&lock);
    if (!most_callers)
        most_callers = callers_allowed();
    while (callers == most_callers)
        pthread_cond_wait(&vacancy, &lock);
    callers++;
    pthread_mutex_unlock(&lock);
}

void rc_blas_leave(void) {
    pthread_mutex_lock(&lock);
    callers--;
    pthread_cond_signal(&vacancy);
    pthread_mutex_unlock(&lock);
}

rc_status rc_lapack_status(lapack_int info, const char *what) {
    if (info == 0)
        return RC_SUCCESS;
    if (info < 0)
        return RC_FAIL(
            RC_ERROR_UNSUPPORTED,
            "%s failed: LAPACK refused its argument %d, as one with 64-bit integers would", what,
            (int)-info);
    return RC_FAIL(RC_ERROR_ILL_CONDITIONED, "%s failed: the matrix is ill-conditioned (LAPACK %d)",
                   what, (int)info);
}
