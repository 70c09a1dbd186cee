#include "linear/units.h"

#include "linalg/schur.h"

#include <limits.h>

static int larger_exponent(int exponent, double value, int shift) {
    bool counts = value != 0 && isfinite(value);
    return counts && ilogb(value) + shift > exponent ? ilogb(value) + shift : exponent;
}

/* Balances each block, and sets `*top` to the exponent of the largest entry in any. */
static rc_status balance_blocks(rc_arena *arena, const rc_pair *pair, int *exponents, int *top) {
    *top = INT_MIN;
    for (size_t first = 0; first < pair->states; first += pair->blocks[first]) {
        size_t size = pair->blocks[first];
        rc_arena mark = *arena;
        double *block, largest = 0;
        RC_TAKE(arena, block, size, size + 1);
        rc_copy(rc_column_major_buffer(block, size, size),
                rc_part(pair->matrix, first, first, size, size));
        rc_balance(block, size, block + size * size);
        for (size_t i = 0; i < size; i++)
            exponents[first + i] = ilogb(block[size * size + i]);
        for (size_t i = 0; i < size * size; i++)
            largest = fabs(block[i]) > largest ? fabs(block[i]) : largest;
        *top = larger_exponent(*top, largest, 0);
        rc_arena_rewind(arena, mark);
    }
    *top = *top == INT_MIN ? 0 : *top;
    return RC_SUCCESS;
}

static void scale_channels(const rc_pair *pair, rc_units *units) {
    for (size_t j = 0; j < pair->channels; j++) {
        int largest = INT_MIN;
        for (size_t i = 0; i < pair->states; i++)
            largest = larger_exponent(largest, RC_AT(pair->weights, i, j), -units->exponents[i]);
        units->exponents[pair->states + j] = largest == INT_MIN ? 0 : units->top - largest;
    }
}

rc_status rc_units_of(rc_arena *arena, const rc_pair *pair, rc_units *units) {
    size_t n = pair->states, columns = n + pair->channels;
    RC_TAKE(arena, units->exponents, columns, 1);
    int *e = units->exponents;
    RC_TRY(balance_blocks(arena, pair, e, &units->top));
    scale_channels(pair, units);
    for (size_t first = n; first--;) {
        size_t end = first + pair->blocks[first];
        int strongest = INT_MIN;
        for (size_t i = first; i < end; i++)
            for (size_t j = end; j < columns; j++)
                strongest = larger_exponent(strongest, rc_pair_at(pair, i, j), e[j] - e[i]);
        for (size_t i = first; i < end && strongest != INT_MIN; i++)
            e[i] += strongest - units->top;
    }
    return RC_SUCCESS;
}

rc_status rc_own_units(rc_arena *arena, const rc_pair *pair, rc_units *units) {
    RC_TAKE(arena, units->exponents, pair->states + pair->channels, 1);
    double largest = 0;
    for (size_t j = 0; j < pair->states; j++)
        largest = fmax(largest, rc_largest(&RC_AT(pair->matrix, 0, j), pair->states));
    units->top = largest > 0 ? ilogb(largest) : 0;
    scale_channels(pair, units);
    return RC_SUCCESS;
}

void rc_write_in_units(const rc_pair *pair, const rc_units *units, double *both, size_t stride) {
    for (size_t j = 0; j < pair->states + pair->channels; j++)
        for (size_t i = 0; i < pair->states; i++)
            both[i + j * stride] = rc_in_units(units, i, j, rc_pair_at(pair, i, j));
}
