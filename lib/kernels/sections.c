#include "kernels/sections.h"

#include "kernels/vector.h"

enum {
    CACHED_GROUPS = 400 /* of the records, which stay in the first-level cache */
};

INLINE vector group(const double *groups, size_t place) {
    return load(groups + place * RC_ABREAST);
}

INLINE void set_group(double *groups, size_t place, vector value) {
    store(groups + place * RC_ABREAST, value);
}

/* Makes the change that the section before asked for, and in the same pass finds the signal's parts
 * along this section's directions. */
INLINE void step_runs(const double *restrict before, const double *restrict section,
                      size_t channels, double *restrict records, double *restrict states) {
    const double dither = 1e-100; /* keeps a dying response clear of denormals, which are slow */
    size_t length = RC_RUN_SIGNAL + channels;
    vector changes[RC_RUNS_TOGETHER][2], parts[RC_RUNS_TOGETHER][2];
    UNROLL for (size_t run = 0; run < RC_RUNS_TOGETHER; run++) {
        UNROLL for (size_t k = 0; k < 2; k++) {
            changes[run][k] = group(records, run * length + RC_RUN_CHANGES + k);
            parts[run][k] = broadcast(dither);
        }
    }
    for (size_t j = 0; j < channels; j++) {
        size_t at = RC_SECTION_DIRECTIONS + 2 * j;
        vector old[] = {group(before, at), group(before, at + 1)};
        vector own[] = {group(section, at), group(section, at + 1)};
        UNROLL for (size_t run = 0; run < RC_RUNS_TOGETHER; run++) {
            vector signal = group(records, run * length + RC_RUN_SIGNAL + j);
            signal += old[0] * changes[run][0];
            signal += old[1] * changes[run][1];
            set_group(records, run * length + RC_RUN_SIGNAL + j, signal);
            parts[run][0] += own[0] * signal;
            parts[run][1] += own[1] * signal;
        }
    }
    vector to[RC_RUNS_TOGETHER][4];
    UNROLL for (size_t i = 0; i < 4; i++) {
        UNROLL for (size_t run = 0; run < RC_RUNS_TOGETHER; run++) {
            const double *row = section + (RC_SECTION_MAP + 4 * i) * RC_ABREAST;
            to[run][i] = group(row, 0) * group(states, 2 * run) +
                         group(row, 1) * group(states, 2 * run + 1) +
                         group(row, 2) * parts[run][0] + group(row, 3) * parts[run][1];
        }
    }
    UNROLL for (size_t run = 0; run < RC_RUNS_TOGETHER; run++) {
        double *record = records + run * length * RC_ABREAST;
        vector squares = group(record, RC_RUN_SQUARES);
        UNROLL for (size_t k = 0; k < 2; k++) {
            squares += to[run][k] * to[run][k];
            set_group(states, 2 * run + k, to[run][k]);
            set_group(record, RC_RUN_CHANGES + k, to[run][2 + k]);
        }
        set_group(record, RC_RUN_SQUARES, squares);
    }
}

static void step(const double *sections, size_t depth, size_t channels, size_t runs,
                 double *records, double *states) {
    size_t size = (RC_SECTION_DIRECTIONS + 2 * channels) * RC_ABREAST;
    size_t length = RC_RUN_SIGNAL + channels;
    size_t tile = (CACHED_GROUPS / length / RC_RUNS_TOGETHER + 1) * RC_RUNS_TOGETHER;
    for (size_t first = 0; first < runs; first += tile)
        for (size_t k = 0; k < depth; k++)
            for (size_t run = first; run < first + tile && run < runs; run += RC_RUNS_TOGETHER)
                for (size_t lane = 0; lane < RC_ABREAST; lane += LANES)
                    step_runs(sections + k * size + lane, sections + (k + 1) * size + lane,
                              channels, records + run * length * RC_ABREAST + lane,
                              states + (k * runs + run) * 2 * RC_ABREAST + lane);
}

static void read_states(const double *readout, const double *states, size_t depth, size_t runs,
                        double *sums) {
    for (size_t lane = 0; lane < RC_ABREAST; lane += LANES) {
        vector first = {0}, second = {0};
        for (size_t k = 0; k < depth; k++) {
            first += group(readout + lane, 2 * k) * group(states + lane, 2 * k * runs);
            second += group(readout + lane, 2 * k + 1) * group(states + lane, 2 * k * runs + 1);
        }
        store(sums + lane, first + second);
    }
}

typedef struct {
    vector real, imaginary;
} complexes;

INLINE complexes get(const double *groups, size_t place) {
    return (complexes){group(groups, place), group(groups, place + 1)};
}

INLINE void put(double *groups, size_t place, complexes z) {
    set_group(groups, place, z.real);
    set_group(groups, place + 1, z.imaginary);
}

INLINE complexes everywhere(const double z[2]) {
    return (complexes){broadcast(z[0]), broadcast(z[1])};
}

INLINE complexes conjugate(complexes z) {
    return (complexes){z.real, -z.imaginary};
}

INLINE complexes minus(complexes a, complexes b) {
    return (complexes){a.real - b.real, a.imaginary - b.imaginary};
}

INLINE complexes times(complexes a, complexes b) {
    return (complexes){a.real * b.real - a.imaginary * b.imaginary,
                       a.real * b.imaginary + a.imaginary * b.real};
}

INLINE complexes plus_product(complexes sum, complexes a, complexes b) {
    return (complexes){sum.real + a.real * b.real - a.imaginary * b.imaginary,
                       sum.imaginary + a.real * b.imaginary + a.imaginary * b.real};
}

INLINE complexes plus_multiple(complexes sum, complexes z, double factor) {
    return (complexes){sum.real + z.real * factor, sum.imaginary + z.imaginary * factor};
}

INLINE complexes over(complexes a, complexes b) {
    vector inverse = 1 / (b.real * b.real + b.imaginary * b.imaginary);
    return times(a, (complexes){b.real * inverse, -b.imaginary * inverse});
}

INLINE void turn(complexes parts[2], const double matrix[2][2][2]) {
    complexes first = parts[0], second = parts[1];
    UNROLL for (size_t k = 0; k < 2; k++) {
        parts[k] =
            plus_product(times(first, everywhere(matrix[0][k])), second, everywhere(matrix[1][k]));
    }
}

INLINE void pass_poles(const rc_passage *passage, const size_t poles, double *block,
                       complexes parts[2]) {
    const complexes one = {broadcast(1)}, own = get(block, RC_BLOCK_POLE);
    if (poles == 2)
        turn(parts, passage->turns[0]);
    UNROLL for (size_t k = 0; k < poles; k++) {
        complexes pole = everywhere(passage->pole[k]);
        complexes w = over(parts[0], minus(one, times(conjugate(pole), own)));
        put(block, RC_BLOCK_W + 2 * k, w);
        parts[0] = times(minus(own, pole), w);
        if (poles == 2)
            turn(parts, passage->turns[k + 1]);
    }
}

/* A row's old parts go before the new ones come, which may be far smaller. What rounding has left
 * of the old ones goes then too. */
INLINE void peel_lanes(const rc_passage *restrict passage, const size_t poles, size_t channels,
                       double *restrict block) {
    const double *restrict u = passage->directions;
    complexes parts[2] = {0}, left[2] = {0}, squares = {0};
    for (size_t j = 0; j < channels; j++) {
        UNROLL for (size_t k = 0; k < poles; k++) {
            parts[k] =
                plus_multiple(parts[k], get(block, RC_BLOCK_ROW + 2 * j), u[k * channels + j]);
        }
    }
    for (size_t j = 0; j < channels; j++) {
        complexes entry = get(block, RC_BLOCK_ROW + 2 * j);
        UNROLL for (size_t k = 0; k < poles; k++) {
            entry = plus_multiple(entry, parts[k], -u[k * channels + j]);
        }
        put(block, RC_BLOCK_ROW + 2 * j, entry);
        UNROLL for (size_t k = 0; k < poles; k++) {
            left[k] = plus_multiple(left[k], entry, u[k * channels + j]);
        }
    }
    pass_poles(passage, poles, block, parts);
    for (size_t j = 0; j < channels; j++) {
        complexes entry = get(block, RC_BLOCK_ROW + 2 * j);
        UNROLL for (size_t k = 0; k < poles; k++) {
            entry = plus_multiple(entry, minus(parts[k], left[k]), u[k * channels + j]);
        }
        put(block, RC_BLOCK_ROW + 2 * j, entry);
        squares.real += entry.real * entry.real;
        squares.imaginary += entry.imaginary * entry.imaginary;
    }
    set_group(block, RC_BLOCK_SQUARES, squares.real + squares.imaginary);
}

static void peel(const rc_passage *passage, size_t channels, size_t count, double *blocks) {
    for (size_t k = 0; k < count; k++)
        for (size_t lane = 0; lane < RC_ABREAST; lane += LANES) {
            double *block = blocks + k * (RC_BLOCK_ROW + 2 * channels) * RC_ABREAST + lane;
            if (passage->poles == 2)
                peel_lanes(passage, 2, channels, block);
            else
                peel_lanes(passage, 1, channels, block);
        }
}

const rc_section_kernels RC_THIS_BUILD(rc_sections) = {step, read_states, peel};
