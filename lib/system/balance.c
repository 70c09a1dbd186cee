/* LAPACK balances one state at a time (Osborne 1960), and stops when no single state gains much. In
 * a chain with strong links forwards and weak ones back none does, though the condition of the
 * eigenvalues grows exponentially with its length. So Newton's method goes on from there: the sum
 * of a_ij^2 exp(x_j - x_i) is convex in x, and its Hessian is the Laplacian of those terms. */
#include "system/balance.h"

#include "linalg/dense.h"
#include "linalg/krylov.h"
#include "linalg/schur.h"

#include <math.h>
#include <string.h>

enum {
    MOST_STEPS = 50
};

typedef struct {
    size_t n;
    double *logs; /* of a_ij^2 / |a|^2; -infinity on the diagonal, which no D changes */
    double *x, *step, *hessian;
} balancing;

/* The term of entry (i, j), at x + length step. */
static double term(const balancing *b, size_t i, size_t j, double length) {
    double own = b->logs[i + j * b->n];
    return isinf(own) ? 0 : exp(own + b->x[j] - b->x[i] + length * (b->step[j] - b->step[i]));
}

static double sum_of_terms(const balancing *b, double length) {
    double sum = 0;
    for (size_t j = 0; j < b->n; j++)
        for (size_t i = 0; i < b->n; i++)
            sum += term(b, i, j, length);
    return sum;
}

/* False if there is no step, or it is too short to matter. */
static bool take_step(balancing *b) {
    size_t n = b->n;
    double sum = 0, longest = 0, length = 1;
    memset(b->hessian, 0, n * n * sizeof *b->hessian);
    memset(b->step, 0, n * sizeof *b->step);
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < n; i++) {
            double t = term(b, i, j, 0);
            sum += t;
            b->step[i] += t;
            b->step[j] -= t;
            b->hessian[i + i * n] += t;
            b->hessian[j + j * n] += t;
            b->hessian[i < j ? i + j * n : j + i * n] -= t;
        }
    for (size_t i = 0; i < n; i++) /* a Laplacian is singular */
        b->hessian[i + i * n] += 1e-10 * sum / n;
    if (!rc_cholesky(b->hessian, n))
        return false;
    rc_solve_triangle(b->hessian, n, n, true, b->step, 1);
    rc_solve_triangle(b->hessian, n, n, false, b->step, 1);
    for (size_t i = 0; i < n; i++)
        longest = fmax(longest, fabs(b->step[i]));
    while (length * longest > 0.5 && !(sum_of_terms(b, length) < sum))
        length /= 2;
    if (length * longest <= 0.5)
        return false;
    for (size_t i = 0; i < n; i++)
        b->x[i] += length * b->step[i];
    return true;
}

rc_status rc_balance_fully(rc_arena *arena, double *a, size_t n) {
    rc_arena mark = *arena;
    balancing b = {.n = n};
    RC_TAKE(arena, b.logs, n, n);
    RC_TAKE(arena, b.hessian, n, n);
    RC_TAKE(arena, b.x, n, 1);
    RC_TAKE(arena, b.step, n, 1);
    rc_balance(a, n, b.step);
    double norm = rc_norm(a, n * n);
    for (size_t k = 0; k < n * n; k++)
        b.logs[k] = k % (n + 1) && a[k] != 0 ? 2 * log(fabs(a[k]) / norm) : -INFINITY;
    for (int steps = 0; steps < MOST_STEPS && take_step(&b);)
        steps++;
    for (size_t i = 0; i < n; i++)
        b.x[i] = round(b.x[i] / log(4));
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < n; i++)
            a[i + j * n] = ldexp(a[i + j * n], (int)(b.x[j] - b.x[i]));
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}
