/* Shapes are sorted by their number of delays and taken in batches whose sums fit a fixed memory.
 * Within a batch, a class of shapes with similar numbers of delays shares a transform length. A
 * class is shared out among the workers by groups of shapes and by columns; either way a sum gets
 * the same arithmetic, so the split can follow the number of threads. */
#include "estimate/scan.h"

#include "base/parallel.h"
#include "kernels/multiply.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_BATCH = 4 << 20, /* bytes of sums */
    MOST_BATCH = 24 << 20,
    MOST_COLUMNS = 192, /* in an item: bounds the memory of its spectra */
    MOST_LANES = 16,
    FEW_SHAPES = 96, /* too few to pay for transforming the states at a length of their own */
    SHAPE_COST = 16  /* generating and transforming a group costs as much as this many columns */
};

void rc_weigh_rows(const rc_problem *problem, size_t first, size_t count) {
    for (size_t t = first; t < first + count; t++) {
        double *row = &RC_AT(problem->matrix, t, 0);
        row[RC_COLUMN_ONE] = 1;
        row[RC_COLUMN_LEVERAGE] =
            rc_dot(row + RC_COLUMN_STATES, row + RC_COLUMN_STATES, problem->rank);
        row[RC_COLUMN_WEIGHTED_LEVERAGE] =
            problem->weights
                ? rc_weighted_squares(row + RC_COLUMN_STATES, problem->weights, problem->rank)
                : row[RC_COLUMN_LEVERAGE];
    }
}

void rc_scan_room_free(rc_scan_room *room) {
    rc_arena_free(&room->sums.arena);
    rc_arena_free(&room->workspace.arena);
}

/* Makes it hold `size` bytes, which are zero if they are `cleared`. */
static rc_status reuse(struct rc_reused *memory, size_t size, bool cleared) {
    if (memory->bytes && size <= memory->size) {
        memset(memory->bytes, 0, cleared ? size : 0);
        return RC_SUCCESS;
    }
    rc_arena_free(&memory->arena);
    memory->size = size + size / 2;
    RC_TAKE(&memory->arena, memory->bytes, memory->size, 1);
    return RC_SUCCESS;
}

typedef struct {
    const rc_problem *problem;
    const rc_target_kernels *kernels;
    rc_options options; /* the caller's, with progress that runs across the batches */
    double done, share;
    size_t workers;
    rc_correlation *items;
    size_t item_count, item_room;
    char *workspace;
    size_t workspace_size;
    double *values; /* the sums of the targets that are being visited */
    rc_scan_room *room;
} scanner;

static int report(void *data, const char *stage, double fraction) {
    const scanner *scan = data;
    return rc_report(scan->problem->options, stage, scan->done + scan->share * fraction) !=
           RC_SUCCESS;
}

static int continues(const void *task, double fraction) {
    return rc_task_continues(task, fraction);
}

static void do_item(void *context, const rc_task *task) {
    const scanner *scan = context;
    rc_correlation item = scan->items[task->item];
    item.continues = continues;
    item.data = task;
    scan->kernels->correlate(&item, scan->workspace + task->worker * scan->workspace_size);
}

/* A transform three times as long as the delays wastes a third of its work; longer ones outgrow
 * the caches, or the trials. */
static void choose_blocks(rc_correlation *class) {
    size_t longest = 0, blocks = 0;
    for (size_t i = 0; i < class->rows.count; i++)
        longest = rc_max(longest, class->rows.spans[i].end - class->rows.spans[i].first);
    size_t wanted = class->delays > 512 ? 2 * class->delays : 3 * class->delays + 48;
    class->length = rc_power_of_two(rc_max(rc_min(wanted, longest + class->delays), 64));
    for (rc_tile tile = {0}; rc_next_tile(class->rows, class->length - class->delays + 1, &tile);)
        blocks++;
    size_t most = rc_clamp(32768 / class->length, 4, 64);
    class->blocks = rc_pieces(blocks, rc_max(rc_pieces(blocks, most), 1));
}

/* Splits a class into items. Each transforms its own columns and generates its own shapes, so the
 * split that repeats the least of that work is taken. */
static rc_status add_items(rc_arena *arena, scanner *scan, rc_correlation class) {
    size_t lanes = scan->kernels->lanes, groups = rc_pieces(class.count, lanes);
    size_t rank = scan->problem->rank, steps = rc_pieces(rank, RC_COLUMN_STEP);
    size_t bundles = 1, strips = 1;
    double least = INFINITY;
    for (size_t s = rc_max(rc_pieces(rank, MOST_COLUMNS), 1); s <= steps; s++) {
        size_t b = rc_min(rc_pieces(scan->workers, s), groups);
        double columns = (double)(rc_pieces(steps, s) * RC_COLUMN_STEP);
        double cost = (double)rc_pieces(b * s, scan->workers) *
                      ((double)rc_pieces(groups, b) * (SHAPE_COST + columns) + 1.5 * columns);
        if (cost < least) {
            least = cost;
            bundles = b;
            strips = s;
        }
    }
    RC_GROW(arena, scan->items, scan->item_room, scan->item_count + bundles * strips);
    for (size_t i = 0; i < bundles * strips; i++) {
        rc_correlation *item = &scan->items[scan->item_count++];
        size_t first = groups * (i / strips) / bundles, end = groups * (i / strips + 1) / bundles;
        *item = class;
        item->shapes += first * lanes;
        item->sums += first;
        item->count = rc_min(end * lanes, class.count) - first * lanes;
        item->left = steps * (i % strips) / strips * RC_COLUMN_STEP;
        item->right = rc_min(steps * (i % strips + 1) / strips * RC_COLUMN_STEP, rank);
        scan->workspace_size = rc_max(scan->workspace_size, scan->kernels->workspace(item));
    }
    return RC_SUCCESS;
}

/* Classes end at 4, 16, 64 ... delays. */
static size_t class_of(const rc_shape *shape) {
    size_t class = 4;
    while (class < shape->delays)
        class *= 4;
    return class;
}

static rc_status correlate_batch(rc_arena *arena, scanner *scan, const rc_shape *const *shapes,
                                 size_t count, char *const *sums) {
    const rc_problem *p = scan->problem;
    size_t lanes = scan->kernels->lanes;
    double operations = (double)p->row_count * rc_round_up(count, lanes) * (p->rank + SHAPE_COST);
    scan->workers = rc_workers(p->options, RC_MOST_THREADS, operations);
    scan->item_count = scan->item_room = scan->workspace_size = 0;
    scan->items = NULL;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count &&
               (class_of(shapes[end]) == class_of(shapes[first]) || count - end <= FEW_SHAPES))
            end += lanes;
        rc_correlation class = {p->basis,
                                p->channels,
                                p->rows,
                                rc_readable(p->matrix),
                                .shapes = shapes + first,
                                .count = rc_min(end, count) - first,
                                .sums = sums + first / lanes,
                                .delays = shapes[first]->delays};
        choose_blocks(&class);
        RC_TRY(add_items(arena, scan, class));
    }
    scan->workers = rc_min(scan->workers, scan->item_count);
    RC_TRY(reuse(&scan->room->workspace, scan->workers * scan->workspace_size, false));
    scan->workspace = scan->room->workspace.bytes;
    return rc_parallel(&scan->options, "scanning targets", scan->workers, scan->item_count, do_item,
                       scan);
}

static rc_status visit_group(const scanner *scan, const rc_shape *const *shapes, size_t count,
                             const char *group, rc_visit visit, void *context) {
    size_t lanes = scan->kernels->lanes, rank = scan->problem->rank;
    size_t per_delay = rc_sums_for(rank) * scan->kernels->sum_size;
    const double *sums = scan->values;
    for (size_t delay = 0; delay < shapes[0]->delays; delay++, group += per_delay) {
        const double *states = sums + RC_SUM_STATES * lanes;
        double energies[MOST_LANES], scores[MOST_LANES];
        scan->kernels->read_sums(group, scan->problem->weights, rank, scan->values, energies,
                                 scores);
        for (size_t lane = 0; lane < count && delay < shapes[lane]->delays; lane++) {
            rc_sums target = {sums[RC_SUM_VALUES * lanes + lane],
                              sums[RC_COLUMN_ONE * lanes + lane],
                              sums[RC_COLUMN_LEVERAGE * lanes + lane],
                              energies[lane],
                              {states + lane, rank, 1, (ptrdiff_t)lanes, 1},
                              scores[lane],
                              sums[RC_COLUMN_WEIGHTED_LEVERAGE * lanes + lane]};
            RC_TRY(visit(context, shapes[lane], delay, &target));
        }
    }
    return RC_SUCCESS;
}

static int by_falling_delays(const void *a, const void *b) {
    const rc_shape *first = *(const rc_shape *const *)a, *second = *(const rc_shape *const *)b;
    if (first->delays != second->delays)
        return first->delays > second->delays ? -1 : 1;
    return (first > second) - (first < second);
}

static rc_status scan_batches(rc_arena *arena, scanner *scan, const rc_shape **shapes, size_t count,
                              rc_visit visit, void *context) {
    size_t lanes = scan->kernels->lanes,
           per_delay = rc_sums_for(scan->problem->rank) * scan->kernels->sum_size;
    /* Each batch transforms the states again, but fresh memory costs a small job more. */
    size_t most = rc_clamp(scan->problem->row_count * scan->problem->rank * sizeof(double),
                           LEAST_BATCH, MOST_BATCH);
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t size = 0;
        for (; end < count && size < most; end = rc_min(end + lanes, count))
            size += shapes[end]->delays * per_delay;
        char **sums;
        size_t groups = rc_pieces(end - first, lanes);
        RC_TAKE(arena, sums, groups, 1);
        RC_TAKE(arena, scan->values, rc_sums_for(scan->problem->rank), lanes);
        RC_TRY(reuse(&scan->room->sums, size, true));
        sums[0] = scan->room->sums.bytes;
        for (size_t g = 1; g < groups; g++)
            sums[g] = sums[g - 1] + shapes[first + (g - 1) * lanes]->delays * per_delay;
        scan->done = (double)first / count;
        scan->share = (double)(end - first) / count;
        RC_TRY(correlate_batch(arena, scan, shapes + first, end - first, sums));
        for (size_t i = first; i < end; i += lanes)
            RC_TRY(visit_group(scan, shapes + i, rc_min(lanes, end - i), *sums++, visit, context));
        rc_arena_free(arena);
    }
    return RC_SUCCESS;
}

rc_status rc_scan(const rc_problem *problem, const rc_shape **shapes, size_t count, rc_visit visit,
                  void *context) {
    scanner scan = {problem, RC_KERNELS_IN(rc_format_for(problem), rc_targets), *problem->options};
    scan.options.progress = report;
    scan.options.progress_data = &scan;
    qsort(shapes, count, sizeof(const rc_shape *), by_falling_delays);
    rc_arena arena = {0};
    rc_scan_room own = {0};
    scan.room = problem->room ? problem->room : &own;
    rc_status status = scan_batches(&arena, &scan, shapes, count, visit, context);
    rc_arena_free(&arena);
    rc_scan_room_free(&own);
    return status;
}
