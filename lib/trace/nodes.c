#include "trace/nodes.h"

#include "base/parallel.h"

enum {
    SAMPLES_AN_ITEM = 1 << 18
};

typedef struct {
    rc_array trace;
    const rc_grid *grid;
    size_t nodes, steps_an_item;
    double *folded;
} averaging;

/* The mean of samples[t * stride] over the times `from` to `to`, with t kept from 0 to `last`. It
 * is summed as differences, so that a constant stays one to the last bit. */
static inline double mean_between(const double *samples, ptrdiff_t stride, ptrdiff_t last,
                                  double from, double to) {
    ptrdiff_t head = from < 0 ? 0 : (ptrdiff_t)from;
    ptrdiff_t tail = (ptrdiff_t)to;
    tail -= (double)tail == to;
    head = head < last ? head : last;
    tail = tail < last ? tail : last;
    double base = samples[head * stride], sum = 0;
    if (tail <= head)
        return base;
    for (ptrdiff_t t = head + 1; t < tail; t++)
        sum += samples[t * stride] - base;
    sum += (to - (double)tail) * (samples[tail * stride] - base);
    return base + sum / (to - from);
}

static void average_steps(void *context, const rc_task *task) {
    const averaging *a = context;
    size_t first = task->item * a->steps_an_item;
    size_t channels = a->trace.columns;
    double pitch = a->grid->hold / (double)a->nodes;
    const rc_run *run = rc_run_of(a->grid, first);
    for (size_t step = first; step < rc_min(first + a->steps_an_item, a->grid->steps); step++) {
        while (step >= run->first_step + run->steps)
            run++;
        double start = rc_step_start(a->grid, run, (ptrdiff_t)(step - run->first_step));
        rc_samples own = rc_own_samples(a->grid, start);
        double offset = start - (double)own.first;
        double *row = a->folded + step * a->nodes * channels;
        for (size_t c = 0; c < channels; c++)
            for (size_t j = 0; j < a->nodes; j++)
                row[j * channels + c] = mean_between(
                    &RC_AT(a->trace, own.first, c), a->trace.row_stride, own.end - own.first - 1,
                    offset + (double)j * pitch, offset + (double)(j + 1) * pitch);
    }
}

rc_status rc_average_nodes(rc_arena *arena, rc_array trace, const rc_grid *grid, size_t nodes,
                           const rc_options *options, rc_array *folded) {
    size_t columns = nodes * trace.columns;
    ptrdiff_t stride = trace.columns == 1 ? trace.row_stride : trace.column_stride;
    if (grid->whole && (double)nodes == grid->hold && grid->count == 1 &&
        trace.row_stride == stride * (ptrdiff_t)trace.columns) {
        *folded = (rc_array){&RC_AT(trace, rc_nearest(grid->runs->origin), 0), grid->steps, columns,
                             stride * (ptrdiff_t)columns, stride};
        return RC_SUCCESS;
    }
    double samples = grid->hold * (double)trace.columns;
    averaging a = {trace, grid, nodes, (size_t)ceil(SAMPLES_AN_ITEM / samples)};
    RC_TAKE(arena, a.folded, grid->steps, columns);
    *folded = rc_row_major(a.folded, grid->steps, columns);
    size_t items = rc_divide_up(grid->steps, a.steps_an_item);
    size_t workers = rc_workers(options, items, 20 * samples * (double)grid->steps);
    return rc_parallel(options, "folding the trace", workers, items, average_steps, &a);
}
