#include "estimate/term.h"

static size_t table_size(const rc_table *table) {
    return table->channels * table->degrees * table->stride;
}

rc_status rc_tiles_take(rc_arena *arena, const rc_problem *problem, const rc_term *terms,
                        size_t count, size_t workers, rc_tiles *tiles) {
    tiles->kernels = RC_KERNELS(rc_targets_double);
    tiles->table = (rc_table){.basis = problem->basis, .channels = problem->channels};
    for (size_t i = 0; i < count; i++)
        rc_table_cover(&tiles->table, &terms[i].shape, terms[i].delay);
    tiles->table.stride = tiles->table.history + RC_TILE_ROWS;
    RC_TAKE(arena, tiles->values, workers, table_size(&tiles->table));
    return RC_SUCCESS;
}

void rc_tiles_move(const rc_tiles *tiles, size_t worker, rc_rows rows, rc_tile tile) {
    tiles->kernels->tabulate(&tiles->table, &rows.spans[tile.span], tile.first, RC_TILE_ROWS,
                             tiles->values + worker * table_size(&tiles->table));
}

void rc_tiles_write(const rc_tiles *tiles, size_t worker, rc_tile tile, const rc_term *term,
                    void *values) {
    tiles->kernels->evaluate(&tiles->table, tiles->values + worker * table_size(&tiles->table),
                             &term->shape, term->delay, tile.count, values);
}

rc_array rc_tiles_evaluate(const rc_tiles *tiles, size_t worker, rc_tile tile, const rc_term *terms,
                           size_t count, double *values) {
    for (size_t i = 0; i < count; i++)
        rc_tiles_write(tiles, worker, tile, terms + i, values + i * RC_TILE_STRIDE);
    return (rc_array){values, count, tile.count, RC_TILE_STRIDE, 1};
}

static int order(double a, double b) {
    return (a > b) - (a < b);
}

int rc_in_pool_order(const void *a, const void *b) {
    const rc_term *first = a, *second = b;
    return first->shape.degree != second->shape.degree
               ? order(first->shape.degree, second->shape.degree)
           : first->entry != second->entry ? order(first->entry, second->entry)
                                           : order(first->delay, second->delay);
}

int rc_strongest_first(const void *a, const void *b) {
    const rc_term *first = a, *second = b;
    return first->capacity != second->capacity ? order(second->capacity, first->capacity)
                                               : rc_in_pool_order(a, b);
}

int rc_simplest_first(const void *a, const void *b) {
    const rc_term *first = a, *second = b;
    return first->shape.degree != second->shape.degree ? rc_in_pool_order(a, b)
                                                       : rc_strongest_first(a, b);
}
