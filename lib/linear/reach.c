/* The input misses a mode when the left eigenvector w has w^T C = 0 (Hautus 1969), so its reach is
 * the cosine between w and C. Modes that share a pole are reached in turn, each by what the others
 * leave of C. */
#include "linear/reach.h"

static double complex drive_product(const rc_eigen *s, size_t i, size_t j) {
    double complex sum = 0;
    for (size_t k = 0; k < s->channels; k++)
        sum += conj(s->drive[i + k * s->n]) * s->drive[j + k * s->n];
    return sum;
}

/* An eigenvector that overflowed tells nothing against its mode. */
static double cosine_of(const rc_eigen *s, size_t i) {
    if (!isfinite(s->lengths[i]))
        return 1;
    return fmin(sqrt(creal(drive_product(s, i, i))) / (s->lengths[i] * s->weight), 1);
}

/* The rounding of a Schur form grows with its size. */
static void find_clusters(const rc_eigen *s, rc_reach *r) {
    for (size_t i = 0; i < s->n; i++) {
        r[i].cluster = i;
        for (size_t j = 0; j < i && !rc_may_be_defective(s, i); j++) {
            double near = (4 + s->n / 16.0) * (rc_uncertainty(s, i) + rc_uncertainty(s, j));
            double complex gap = s->values[i] - s->values[j];
            if (fabs(creal(gap)) > near || fabs(cimag(gap)) > near || rc_may_be_defective(s, j))
                continue;
            size_t lost = r[i].cluster, kept = r[j].cluster;
            for (size_t k = 0; k <= i && lost != kept; k++)
                r[k].cluster = r[k].cluster == lost ? kept : r[k].cluster;
        }
    }
}

/* Takes from mode j the multiple of mode i that leaves it the least drive. */
static void spend(rc_eigen *s, size_t i, size_t j) {
    double complex share = drive_product(s, i, j) / drive_product(s, i, i);
    double squares = 0;
    for (size_t k = 0; k < s->channels; k++)
        s->drive[j + k * s->n] -= share * s->drive[i + k * s->n];
    for (size_t k = 0; k < s->n; k++)
        squares += rc_squared(s->left[j + k * s->n] -= share * s->left[i + k * s->n]);
    s->lengths[j] = sqrt(squares);
}

static void reach_in_turn(rc_eigen *s, rc_reach *r, size_t cluster) {
    for (size_t n = s->n;;) {
        size_t best = n;
        for (size_t i = 0; i < n; i++)
            if (r[i].cluster == cluster && !r[i].spent &&
                (best == n || r[i].cosine > r[best].cosine))
                best = i;
        if (best == n || rc_is_weak(r[best]))
            return;
        r[best].spent = true;
        for (size_t i = 0; i < n; i++)
            if (r[i].cluster == cluster && !r[i].spent) {
                spend(s, best, i);
                r[i].cosine = cosine_of(s, i);
                r[i].repeated = true;
            }
    }
}

rc_status rc_reaches_of(rc_arena *arena, rc_eigen *eigen, rc_reach **reaches) {
    rc_reach *r;
    RC_TAKE(arena, r, eigen->n, 1);
    find_clusters(eigen, r);
    for (size_t i = 0; i < eigen->n; i++)
        r[i].cosine = cosine_of(eigen, i);
    for (size_t i = 0; i < eigen->n; i++)
        if (r[i].cluster == i)
            reach_in_turn(eigen, r, i);
    *reaches = r;
    return RC_SUCCESS;
}
