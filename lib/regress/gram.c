#include "regress/gram.h"

#include "base/parallel.h"

#include <math.h>
#include <string.h>

enum {
    TILE = 128
};

typedef struct {
    double least, most, mean;
} range;

/* Widens the ranges of `count` columns from `left` on by every `step`th row. */
static void widen(rc_array array, const rc_rows *groups, size_t group_count, size_t step,
                  size_t left, size_t count, range *ranges) {
    size_t seen = 0;
    for (size_t j = left; j < left + count; j++)
        ranges[j] = (range){INFINITY, -INFINITY, 0};
    for (size_t g = 0; g < group_count; g++)
        for (rc_tile tile = {0}; rc_next_tile(groups[g], step, &tile);) {
            double weight = 1 / (double)++seen;
            for (size_t j = left; j < left + count; j++) {
                double value = RC_AT(array, tile.first, j);
                ranges[j].least = value < ranges[j].least ? value : ranges[j].least;
                ranges[j].most = value > ranges[j].most ? value : ranges[j].most;
                ranges[j].mean += (value - ranges[j].mean) * weight;
            }
        }
}

rc_status rc_frame_of(rc_arena *arena, rc_array array, const rc_rows *groups, size_t group_count,
                      bool centred, rc_frame *frame) {
    enum {
        SAMPLE = 128,
        MOST_EXPONENT = 1000
    };
    double *shift, *scale;
    range *ranges;
    RC_TAKE(arena, shift, array.columns, 1);
    RC_TAKE(arena, scale, array.columns, 1);
    RC_TAKE(arena, ranges, array.columns, 1);
    widen(array, groups, group_count, array.rows / SAMPLE + 1, 0, array.columns, ranges);
    for (size_t j = 0; j < array.columns; j++) {
        if (ranges[j].least == ranges[j].most)
            widen(array, groups, group_count, 1, j, 1, ranges);
        int exponent = 0;
        double largest = fmax(fabs(ranges[j].least), fabs(ranges[j].most));
        if (isfinite(largest))
            frexp(largest, &exponent);
        shift[j] = centred ? ranges[j].mean : 0;
        scale[j] = ldexp(1, exponent < -MOST_EXPONENT ? MOST_EXPONENT : -exponent);
    }
    *frame = (rc_frame){array, shift, scale};
    return RC_SUCCESS;
}

typedef struct {
    const rc_pass *pass;
    size_t columns, stride; /* of y; between the rows of a tile */
    const double *offset;   /* -mean map */
    double *tiles;          /* two for each worker */
} tiled_pass;

static void do_group(void *context, const rc_task *task) {
    const tiled_pass *tiled = context;
    const rc_pass *pass = tiled->pass;
    rc_rows rows = pass->groups[task->item];
    size_t n = tiled->columns, done = 0, total = rc_rows_total(rows);
    double *tiles = tiled->tiles + task->worker * 2 * TILE * tiled->stride;
    for (rc_tile tile = {0}; rc_next_tile(rows, TILE, &tile); done += tile.count) {
        if (done % (16 * TILE) == 0 && !rc_task_continues(task, (double)done / total))
            return;
        rc_buffer y = {tiles, tile.count, pass->frame.source.columns, (ptrdiff_t)tiled->stride, 1};
        rc_gather(y, &pass->frame, tile.first, 0);
        if (pass->map.data) {
            rc_array x = rc_readable(y);
            y.data += TILE * tiled->stride;
            y.columns = n;
            rc_gather(y, &(rc_frame){.source = {tiled->offset, tile.count, n, 0, 1}}, 0, 0);
            rc_multiply(y, x, pass->map);
        }
        if (pass->store.data)
            rc_gather(rc_buffer_part(pass->store, tile.first, 0, tile.count, n),
                      &(rc_frame){.source = rc_readable(y)}, 0, 0);
        if (pass->grams) {
            y.columns++;
            for (size_t i = 0; i < tile.count; i++)
                RC_AT(y, i, n) = 1;
            double *gram = pass->grams + task->item * (n + 1) * (n + 1);
            rc_multiply_upper(rc_row_major_buffer(gram, n + 1, n + 1),
                              rc_transposed(rc_readable(y)), rc_readable(y));
        }
    }
}

static rc_status run_pass(rc_arena *arena, const rc_pass *pass, const rc_options *options) {
    size_t width = pass->frame.source.columns, rows = 0;
    tiled_pass tiled = {pass, pass->map.data ? pass->map.columns : width};
    tiled.stride = rc_round_up(width + 1, 8) | 8; /* an odd number of cache lines */
    for (size_t g = 0; g < pass->group_count; g++)
        rows += rc_rows_total(pass->groups[g]);
    size_t workers =
        rc_workers(options, pass->group_count, (double)rows * width * (width + 32) / 2);
    double *offset;
    RC_TAKE(arena, tiled.tiles, workers * 2 * TILE, tiled.stride);
    RC_TAKE(arena, offset, tiled.columns, 1);
    for (size_t i = 0; pass->map.data && i < width; i++)
        for (size_t k = 0; k < tiled.columns; k++)
            offset[k] -= pass->mean[i] * RC_AT(pass->map, i, k);
    tiled.offset = offset;
    return rc_parallel(options, "whitening", workers, pass->group_count, do_group, &tiled);
}

rc_status rc_run_pass(const rc_pass *pass, const rc_options *options) {
    rc_arena arena = {0};
    rc_status status = run_pass(&arena, pass, options);
    rc_arena_free(&arena);
    return status;
}

void rc_sum_grams(const double *grams, size_t group_count, size_t n, double *gram, double *mean) {
    double rows = 0;
    memset(gram, 0, n * n * sizeof *gram);
    if (mean)
        memset(mean, 0, n * sizeof *mean);
    for (size_t g = 0; g < group_count; g++, grams += (n + 1) * (n + 1)) {
        rows += grams[n * (n + 1) + n];
        for (size_t i = 0; i < n; i++) {
            for (size_t j = i; j < n; j++)
                gram[i * n + j] += grams[i * (n + 1) + j];
            if (mean)
                mean[i] += grams[i * (n + 1) + n];
        }
    }
    for (size_t i = 0; mean && i < n; i++)
        mean[i] /= rows;
    for (size_t i = 0; i < n; i++)
        for (size_t j = i; j < n; j++)
            gram[j * n + i] = gram[i * n + j] -= mean ? rows * mean[i] * mean[j] : 0;
}

size_t rc_natural_groups(size_t rows, size_t columns) {
    return rc_clamp(rows / (16 * columns + 512), rows > 2 * columns && columns > 100 ? 2 : 1, 16);
}
