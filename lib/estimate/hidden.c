/* No one of these targets can be told from chance, but their surpluses have no bias, so their sum
 * estimates what they hold together. Different shapes err independently. The delays of one shape do
 * not, if the residual is slow, so the variance is taken from the sums of long runs of delays. */
#include "estimate/hidden.h"

#include "estimate/term.h"

enum {
    LEAST_RUNS = 8 /* in a degree */
};

rc_status rc_surpluses_of(rc_arena *arena, rc_surpluses *s, size_t entry, size_t delays,
                          float **values) {
    RC_GROW(arena, s->entries, s->entry_room, entry + 1);
    if (s->entries[entry].count < delays) {
        RC_GROW(arena, s->values, s->room, s->count + delays);
        s->entries[entry] = (struct rc_stretch){s->count, delays};
        s->count += delays;
    }
    *values = s->values + s->entries[entry].first;
    return RC_SUCCESS;
}

void rc_surpluses_drop(const rc_surpluses *s, size_t entry, size_t delay) {
    if (entry < s->entry_room && delay < s->entries[entry].count)
        s->values[s->entries[entry].first + delay] = 0;
}

void rc_sum_hidden(const rc_surpluses *s, const rc_pool *pool, rc_curve curve, rc_hidden *points) {
    for (size_t i = 0; i < rc_min(pool->count, s->entry_room); i++) {
        const rc_shape *shape = &pool->entries[i].shape;
        size_t delays = s->entries[i].count, longest = pool->targets_by_degree[shape->degree];
        size_t run = curve == RC_CURVE_DELAY ? 1 : rc_divide_up(longest, LEAST_RUNS);
        for (size_t first = 0; first < delays; first += run) {
            double sum = 0;
            for (size_t delay = first; delay < rc_min(first + run, delays); delay++)
                sum += s->values[s->entries[i].first + delay];
            rc_hidden *point = &points[rc_point_of(curve, shape, first)];
            point->sum += sum;
            point->variance += sum * sum;
        }
    }
}
