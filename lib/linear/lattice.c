/* A stage turns the all-pass G below it into (k + G/z) / (1 + k G/z). */
#include "linear/lattice.h"

#include <math.h>

/* Dropping what no capacity can show keeps the products clear of denormals, which are slow. */
static const double tiny = 1e-100;

static rc_stage stage_of(double reflection, bool ends_section) {
    return (rc_stage){reflection, sqrt(fmax((1 - reflection) * (1 + reflection), 0)), ends_section};
}

rc_status rc_lattice_of_poles(rc_arena *arena, const double complex *poles, size_t count,
                              rc_lattice *lattice) {
    rc_stage *stage;
    RC_TAKE(arena, stage, 2 * count, 1);
    lattice->stages = stage;
    for (size_t i = 0; i < count; i++) {
        double complex p = poles[i];
        double square = creal(p * conj(p));
        if (cimag(p) == 0) {
            *stage++ = stage_of(-creal(p), true);
        } else if (cimag(p) > 0) {
            *stage++ = stage_of(square, false);
            *stage++ = (rc_stage){-2 * creal(p) / (1 + square),
                                  cabs(1 - p) * cabs(1 + p) / (1 + square), true};
        }
    }
    lattice->order = (size_t)(stage - lattice->stages);
    return RC_SUCCESS;
}

void rc_lattice_step(const rc_lattice *lattice, double *states, double input) {
    double output = 0, *outward = &output;
    for (size_t i = 0; i < lattice->order; i++) {
        const rc_stage *stage = &lattice->stages[i];
        *outward = stage->reflection * input + stage->transmission * states[i];
        input = stage->transmission * input - stage->reflection * states[i];
        outward = &states[i];
        if (stage->ends_section) {
            states[i] = fabs(input) > tiny ? input : 0;
            input = fabs(output) > tiny ? output : 0;
            outward = &output;
        }
    }
}

void rc_lattice_matrices(const rc_lattice *lattice, double *a, double *c) {
    size_t n = lattice->order;
    for (size_t j = 0; j < n; j++) {
        a[j + j * n] = 1;
        rc_lattice_step(lattice, a + j * n, 0);
    }
    rc_lattice_step(lattice, c, 1);
}
