/* Exits with 64 if LAPACK writes as many bits for an integer. */
#include <cblas.h>
#include <lapacke.h>

int main(void) {
    lapack_int major[2] = {-1, -1}, minor[2], patch[2];
    LAPACKE_ilaver(major, minor, patch);
    /* The call of the BLAS keeps it linked, so that the LAPACK is its own. */
    return cblas_dasum(0, &(double){0}, 1) == 0 && major[1] != -1 ? 64 : 0;
}
