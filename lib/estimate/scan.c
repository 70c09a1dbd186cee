/* Shapes are sorted by their number of delays and taken in lots whose sums fit a fixed memory.
 * Within a lot, a class of shapes with similar numbers of delays shares the spectra of the states,
 * which are made for as many rows and states at a time as fit another. A class is shared out among
 * the workers by groups of shapes and by states; either way a sum gets the same arithmetic, so the
 * split can follow the number of threads. */
#include "estimate/scan.h"

#include "base/parallel.h"
#include "kernels/multiply.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_LOT = 3 << 19, /* bytes of sums */
    MOST_LOT = 24 << 20,
    MOST_SPECTRA = 32 << 20,              /* bytes, unless one batch of blocks takes more */
    MOST_COLUMNS = 8 * RC_TRANSFORM_STEP, /* in the spectra */
    SUM_ITEMS = 16,                       /* in which the workers clear and read the sums */
    FEW_SHAPES = 96,   /* too few to pay for transforming the states at a length of their own */
    SPECTRA_COST = 48, /* transforming the states costs as much as this many shapes */
    SHAPE_COST = 32    /* generating and transforming a group costs as much as this many columns */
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
    rc_arena_free(&room->spectra.arena);
    rc_arena_free(&room->workspace.arena);
}

/* Makes it hold `size` bytes, of any value. */
static rc_status reuse(struct rc_reused *memory, size_t size) {
    if (memory->bytes && size <= memory->size)
        return RC_SUCCESS;
    rc_arena_free(&memory->arena);
    memory->size = size + size / 4;
    RC_TAKE(&memory->arena, memory->bytes, memory->size, 1);
    return RC_SUCCESS;
}

typedef struct {
    const rc_problem *problem;
    const rc_target_kernels *kernels;
    rc_options options; /* the caller's, with progress that runs across the steps */
    double done, share;
    rc_spectra spectra;
    rc_correlation class;
    size_t bundles, strips; /* of its groups and its states; an item is one of each */
    size_t workspace_size;
    size_t per_delay; /* bytes of the sums of a group at one delay, which are a row */
    size_t sum_rows;  /* in the lot */
    double *squares;  /* of each row, as the kernel gives them */
    rc_scan_room *room;
} scanner;

static int report(void *data, const char *stage, double fraction) {
    const scanner *scan = data;
    return rc_report(scan->problem->options, stage, fmin(scan->done + scan->share * fraction, 1)) !=
           RC_SUCCESS;
}

static int continues(const void *task, double fraction) {
    return rc_task_continues(task, fraction);
}

static void *workspace_of(const scanner *scan, const rc_task *task) {
    return scan->room->workspace.bytes + task->worker * scan->workspace_size;
}

static size_t steps_in(const rc_spectra *spectra, size_t step) {
    return rc_max(rc_divide_up(spectra->right - spectra->left, step), 1);
}

static void transform_item(void *context, const rc_task *task) {
    const scanner *scan = context;
    size_t steps = steps_in(&scan->spectra, RC_TRANSFORM_STEP);
    scan->kernels->transform(&scan->spectra, task->item / steps,
                             scan->spectra.left + task->item % steps * RC_TRANSFORM_STEP,
                             workspace_of(scan, task));
}

static void correlate_item(void *context, const rc_task *task) {
    const scanner *scan = context;
    const rc_spectra *spectra = &scan->spectra;
    size_t lanes = scan->kernels->lanes, groups = rc_divide_up(scan->class.count, lanes);
    size_t bundle = task->item / scan->strips, strip = task->item % scan->strips;
    size_t first = groups * bundle / scan->bundles, end = groups * (bundle + 1) / scan->bundles;
    size_t steps = steps_in(spectra, RC_COLUMN_STEP);
    rc_correlation item = scan->class;
    item.shapes += first * lanes;
    item.sums += first;
    item.count = rc_min(end * lanes, scan->class.count) - first * lanes;
    item.left = spectra->left + steps * strip / scan->strips * RC_COLUMN_STEP;
    item.right =
        rc_min(spectra->left + steps * (strip + 1) / scan->strips * RC_COLUMN_STEP, spectra->right);
    item.continues = continues;
    item.data = task;
    scan->kernels->correlate(&item, workspace_of(scan, task));
}

/* Each strip generates its shapes again, so strips only even out the workers' loads. */
static void share_out(scanner *scan, size_t workers) {
    size_t groups = rc_divide_up(scan->class.count, scan->kernels->lanes), least = SIZE_MAX;
    size_t steps = steps_in(&scan->spectra, RC_COLUMN_STEP);
    for (size_t strips = 1; strips <= rc_min(steps, workers); strips++) {
        size_t bundles = rc_min(workers / strips, groups);
        size_t cost = rc_divide_up(groups, bundles) *
                      (SHAPE_COST + rc_divide_up(steps, strips) * RC_COLUMN_STEP);
        if (cost < least) {
            least = cost;
            scan->bundles = bundles;
            scan->strips = strips;
        }
    }
}

/* Adds the class's products with the scanner's part of the rows and the states. */
static rc_status correlate_part(scanner *scan, bool transformed) {
    rc_spectra *spectra = &scan->spectra;
    size_t batches = rc_divide_up(spectra->tile_count, spectra->blocks);
    size_t columns = spectra->right - spectra->left, lanes = scan->kernels->lanes;
    size_t transforms = batches * steps_in(spectra, RC_TRANSFORM_STEP);
    double each = (double)(spectra->tile_count * spectra->length * (columns + SHAPE_COST));
    size_t workers =
        rc_workers(&scan->options, RC_MOST_THREADS, each * rc_round_up(scan->class.count, lanes));
    scan->workspace_size = scan->kernels->workspace(&scan->class);
    RC_TRY(reuse(&scan->room->workspace, workers * scan->workspace_size));
    if (!transformed) {
        double share = scan->share;
        RC_TRY(reuse(&scan->room->spectra, batches * scan->kernels->batch_size(spectra)));
        spectra->data = scan->room->spectra.bytes;
        scan->share = 0;
        RC_TRY(rc_parallel(&scan->options, "scanning targets",
                           rc_workers(&scan->options, rc_min(transforms, workers), each * lanes),
                           transforms, transform_item, scan));
        scan->share = share;
    }
    share_out(scan, workers);
    RC_TRY(rc_parallel(&scan->options, "scanning targets", workers, scan->bundles * scan->strips,
                       correlate_item, scan));
    scan->done += scan->share;
    return RC_SUCCESS;
}

/* A transform three times as long as the delays wastes a third of its work; longer ones outgrow
 * the caches, or the trials. */
static size_t length_for(rc_rows rows, size_t delays) {
    size_t longest = 0, wanted = delays > 512 ? 2 * delays : 3 * delays + 48;
    for (size_t i = 0; i < rows.count; i++)
        longest = rc_max(longest, rows.spans[i].end - rows.spans[i].first);
    return rc_power_of_two(rc_max(rc_min(wanted, longest + delays), 64));
}

/* The batches are as even as they can be, and a group's spectra over one take about 2 MB. */
static rc_status cut_blocks(rc_arena *arena, rc_spectra *spectra) {
    size_t hop = spectra->length - spectra->delays + 1, count = 0;
    size_t most = rc_clamp(32768 / spectra->length, 4, 64);
    rc_tile *tiles;
    for (rc_tile tile = {0}; rc_next_tile(spectra->rows, hop, &tile);)
        count++;
    RC_TAKE(arena, tiles, count, 1);
    for (rc_tile tile = {0}; rc_next_tile(spectra->rows, hop, &tile);)
        tiles[spectra->tile_count++] = tile;
    spectra->tiles = tiles;
    spectra->blocks = rc_max(rc_divide_up(count, rc_max(rc_divide_up(count, most), 1)), 1);
    return RC_SUCCESS;
}

/* The work of a shape for each row, as measured. The blocks overlap by the delays, long transforms
 * outgrow the caches, and a single delay needs no transform. */
static double shape_cost(size_t length, size_t delays) {
    const double doubling_length = 3000, direct = 0.6;
    return delays == 1 ? direct : (1 + length / doubling_length) * length / (length - delays + 1.0);
}

/* The last spectra serve again if they were whole, reach far enough, and waste less than new ones
 * would cost. */
static bool can_keep_spectra(const scanner *scan, size_t delays, size_t length) {
    const struct rc_kept *kept = &scan->room->kept;
    if (kept->rows != scan->problem->row_count || kept->delays < delays)
        return false;
    double waste = shape_cost(kept->length, kept->delays) - shape_cost(length, delays);
    return waste * rc_round_up(scan->class.count, scan->kernels->lanes) <= SPECTRA_COST;
}

/* `share` is the class's in the work of the whole scan. */
static rc_status correlate_class(rc_arena *arena, scanner *scan, double share) {
    const rc_problem *p = scan->problem;
    struct rc_kept *kept = &scan->room->kept;
    size_t delays = scan->class.shapes[0]->delays, length = length_for(p->rows, delays);
    bool transformed = can_keep_spectra(scan, delays, length);
    rc_spectra all = {p->rows,
                      rc_readable(p->matrix),
                      .right = rc_min(p->rank, MOST_COLUMNS),
                      .delays = transformed ? kept->delays : delays,
                      .length = transformed ? kept->length : length,
                      .data = scan->room->spectra.bytes};
    RC_TRY(cut_blocks(arena, &all));
    size_t most = all.blocks * rc_max(MOST_SPECTRA / scan->kernels->batch_size(&all), 1);
    size_t slabs = rc_max(rc_divide_up(p->rank, MOST_COLUMNS), 1);
    size_t parts = slabs * rc_divide_up(all.tile_count, most);
    scan->share = share / (double)rc_max(parts, 1);
    for (size_t part = 0; part < parts; part++) {
        scan->spectra = all;
        scan->spectra.left = part % slabs * MOST_COLUMNS;
        scan->spectra.right = rc_min(scan->spectra.left + MOST_COLUMNS, p->rank);
        scan->spectra.tiles += part / slabs * most;
        scan->spectra.tile_count = rc_min(most, all.tile_count - part / slabs * most);
        RC_TRY(correlate_part(scan, transformed));
    }
    *kept = (struct rc_kept){parts == 1 ? p->row_count : 0, all.delays, all.length};
    return RC_SUCCESS;
}

/* Classes end at 1, 4, 16, 64 ... delays. */
static size_t class_of(const rc_shape *shape) {
    size_t class = 1;
    while (class < shape->delays)
        class *= 4;
    return class;
}

/* The lot is `count` of the scan's `total` shapes. */
static rc_status correlate_lot(rc_arena *arena, scanner *scan, const rc_shape *const *shapes,
                               size_t count, size_t total, char *const *sums) {
    size_t lanes = scan->kernels->lanes;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count &&
               (class_of(shapes[end]) == class_of(shapes[first]) || count - end <= FEW_SHAPES))
            end += lanes;
        scan->class = (rc_correlation){&scan->spectra,
                                       scan->problem->basis,
                                       scan->problem->channels,
                                       .shapes = shapes + first,
                                       .count = rc_min(end, count) - first,
                                       .sums = sums + first / lanes};
        RC_TRY(correlate_class(arena, scan, (double)scan->class.count / total));
    }
    return RC_SUCCESS;
}

/* The rows of sums that an item of `pass_over_sums` takes. */
static rc_span sum_rows_of(const scanner *scan, const rc_task *task) {
    return (rc_span){scan->sum_rows * task->item / SUM_ITEMS,
                     scan->sum_rows * (task->item + 1) / SUM_ITEMS};
}

static void clear_sums(void *context, const rc_task *task) {
    const scanner *scan = context;
    rc_span rows = sum_rows_of(scan, task);
    memset(scan->room->sums.bytes + rows.first * scan->per_delay, 0,
           (rows.end - rows.first) * scan->per_delay);
}

static void square_sums(void *context, const rc_task *task) {
    const scanner *scan = context;
    rc_span rows = sum_rows_of(scan, task);
    for (size_t i = rows.first; i < rows.end; i++)
        scan->kernels->sum_squares(scan->room->sums.bytes + i * scan->per_delay,
                                   scan->problem->weights, scan->problem->rank,
                                   scan->squares + i * 2 * scan->kernels->lanes);
}

static rc_status pass_over_sums(scanner *scan, rc_work work) {
    size_t workers =
        rc_workers(&scan->options, SUM_ITEMS, (double)scan->sum_rows * scan->per_delay);
    scan->share = 0;
    return rc_parallel(&scan->options, "scanning targets", workers, SUM_ITEMS, work, scan);
}

static rc_status visit_group(const scanner *scan, const rc_shape *const *shapes, size_t count,
                             const char *group, rc_visit visit, void *context) {
    size_t lanes = scan->kernels->lanes, size = scan->kernels->sum_size / lanes;
    size_t row = (size_t)(group - scan->room->sums.bytes) / scan->per_delay;
    const double *squares = scan->squares + row * 2 * lanes;
    for (size_t delay = 0; delay < shapes[0]->delays; delay++) {
        for (size_t lane = 0; lane < count && delay < shapes[lane]->delays; lane++) {
            rc_numbers leading = {group + lane * size, RC_SUM_STATES, lanes, size < sizeof(double)};
            rc_sums target = {rc_number(leading, RC_SUM_VALUES),
                              rc_number(leading, RC_COLUMN_ONE),
                              rc_number(leading, RC_COLUMN_LEVERAGE),
                              squares[lane],
                              {group + (RC_SUM_STATES * lanes + lane) * size, scan->problem->rank,
                               lanes, leading.single},
                              squares[lanes + lane],
                              rc_number(leading, RC_COLUMN_WEIGHTED_LEVERAGE)};
            RC_TRY(visit(context, shapes[lane], delay, &target));
        }
        group += scan->per_delay;
        squares += 2 * lanes;
    }
    return RC_SUCCESS;
}

static int by_falling_delays(const void *a, const void *b) {
    const rc_shape *first = *(const rc_shape *const *)a, *second = *(const rc_shape *const *)b;
    if (first->delays != second->delays)
        return first->delays > second->delays ? -1 : 1;
    return (first > second) - (first < second);
}

static rc_status scan_lots(rc_arena *arena, scanner *scan, const rc_shape **shapes, size_t count,
                           rc_visit visit, void *context) {
    size_t lanes = scan->kernels->lanes, per_delay = scan->per_delay;
    /* A lot may transform the states again, but fresh memory costs a small job more. */
    size_t most = rc_clamp(scan->problem->row_count * scan->problem->rank * sizeof(double),
                           LEAST_LOT, MOST_LOT);
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t size = 0;
        for (; end < count && size < most; end = rc_min(end + lanes, count))
            size += shapes[end]->delays * per_delay;
        char **sums;
        size_t groups = rc_divide_up(end - first, lanes);
        RC_TAKE(arena, sums, groups, 1);
        scan->sum_rows = size / per_delay;
        RC_TAKE(arena, scan->squares, scan->sum_rows, 2 * lanes);
        RC_TRY(reuse(&scan->room->sums, size));
        RC_TRY(pass_over_sums(scan, clear_sums));
        sums[0] = scan->room->sums.bytes;
        for (size_t g = 1; g < groups; g++)
            sums[g] = sums[g - 1] + shapes[first + (g - 1) * lanes]->delays * per_delay;
        RC_TRY(correlate_lot(arena, scan, shapes + first, end - first, count, sums));
        RC_TRY(pass_over_sums(scan, square_sums));
        for (size_t i = first; i < end; i += lanes)
            RC_TRY(visit_group(scan, shapes + i, rc_min(lanes, end - i), *sums++, visit, context));
        rc_arena_free(arena);
    }
    return RC_SUCCESS;
}

rc_status rc_scan(const rc_problem *problem, const rc_shape **shapes, size_t count, rc_visit visit,
                  void *context) {
    scanner scan = {problem, RC_KERNELS_IN(rc_format_for(problem), rc_targets), *problem->options};
    scan.per_delay = rc_sums_for(problem->rank) * scan.kernels->sum_size;
    scan.options.progress = report;
    scan.options.progress_data = &scan;
    qsort(shapes, count, sizeof(const rc_shape *), by_falling_delays);
    rc_arena arena = {0};
    rc_scan_room own = {0};
    scan.room = problem->room ? problem->room : &own;
    rc_status status = scan_lots(&arena, &scan, shapes, count, visit, context);
    rc_arena_free(&arena);
    rc_scan_room_free(&own);
    return status;
}
