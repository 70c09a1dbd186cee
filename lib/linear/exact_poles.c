/* Where a Jordan block has scattered the copies of a value, no one of them is accurate, and nor are
 * their neighbours: only the polynomial of them all is. So that polynomial is divided by the missed
 * factors, and the remainder, which should vanish, measures the error. */
#include "linear/exact_poles.h"

#include "linalg/schur.h"

#include <math.h>
#include <stdlib.h>

/* The polynomial takes the scattered copies, and those of so many other poles as lie within this
 * share of the distance to the unit circle. */
enum {
    MOST_NEIGHBOURS = 32
};
static const double neighbourhood = 0.25;

static int by_key(const void *first, const void *second) {
    const rc_ranked *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : (a->index > b->index) * 2 - 1;
}

void rc_sort_ranked(rc_ranked *ranking, size_t count) {
    qsort(ranking, count, sizeof *ranking, by_key);
}

void rc_rank_by_distance(rc_ranked *ranking, const double complex *values, size_t n, double from) {
    for (size_t i = 0; i < n; i++)
        ranking[i] = (rc_ranked){cabs(values[i] - from), i};
    rc_sort_ranked(ranking, n);
}

size_t rc_count_exact_poles(const rc_pair *pair, double unit, rc_krylov *krylov,
                            rc_exact_pole *poles) {
    size_t count = 0;
    for (size_t i = 0; i <= pair->states; i++) {
        if (i < pair->states && pair->blocks[i] != 1)
            continue;
        double value = i < pair->states ? RC_AT(pair->matrix, i, i) : 0;
        size_t missed = rc_divide_out_root(&krylov->missed, value, krylov->prime);
        size_t total = missed + rc_divide_out_root(&krylov->reached, value, krylov->prime);
        if (total > 1 || missed)
            poles[count++] = (rc_exact_pole){value / unit, total, missed};
    }
    return count;
}

rc_status rc_divide_out_exact_pole(rc_arena *arena, const rc_eigen *eigen, rc_exact_pole k,
                                   double complex *values, size_t *count, double *error) {
    for (size_t i = *count; i-- && k.missed;)
        if (values[i] == k.value) {
            values[i] = values[--*count];
            k.missed--;
            k.total--;
        }
    if (!k.missed)
        return RC_SUCCESS;

    /* In units of the distance to the unit circle, or of the matrix if that is less. */
    double unit = (1 - cabs(rc_pole_of(eigen, k.value))) / eigen->gain;
    unit = unit > 0 ? fmin(unit, 4) : 1;
    rc_ranked *near;
    RC_TAKE(arena, near, *count, 1);
    rc_rank_by_distance(near, values, *count, k.value);
    size_t size = rc_min(k.total, *count);
    while (size < *count &&
           (near[size].key == near[size - 1].key ||
            (size < k.total + MOST_NEIGHBOURS && near[size].key < unit * neighbourhood)))
        size++;

    size_t left = size - k.missed;
    double complex *p, *roots;
    double *companion;
    RC_TAKE(arena, p, size + 1, 1);
    RC_TAKE(arena, roots, left, 1);
    RC_TAKE(arena, companion, left, left);
    p[0] = 1;
    for (size_t i = 0; i < size; i++)
        for (size_t j = i + 1; j > 0; j--)
            p[j] -= (values[near[i].index] - k.value) / unit * p[j - 1];
    for (size_t j = left + 1; j <= size; j++)
        *error += cabs(p[j]);
    for (size_t j = 0; j < left; j++) {
        companion[j * left] = -creal(p[j + 1]);
        if (j + 1 < left)
            companion[j * left + j + 1] = 1;
    }
    RC_TRY(rc_real_schur(companion, left, left, roots, NULL));
    for (size_t i = 0; i < size; i++)
        values[near[i].index] = i < left ? k.value + unit * roots[i] : NAN;
    for (size_t i = *count; i--;)
        if (isnan(creal(values[i])))
            values[i] = values[--*count];
    return RC_SUCCESS;
}
