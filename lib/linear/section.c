/* A complex section has one pole p and one direction u (Blaschke and Potapov). With the gain
 * a = sqrt(1 - |p|^2) and s = u^H v, it is
 *
 *     x' = p x + a s,    v' = v + u (f (a x - conj(p) s) - s),
 *
 * for any phase f. With f = (1 - p) / (1 - conj(p)) it passes a constant signal unchanged, and so
 * the sections of a mode and of its conjugate are together real. They take a quarter of the work in
 * that form. */
#include "linear/section.h"

#include "linalg/krylov.h"
#include "linear/eigen.h"

#include <string.h>

rc_status rc_cascade_start(rc_arena *arena, size_t room, size_t channels, rc_cascade *cascade) {
    *cascade = (rc_cascade){.channels = channels};
    RC_TAKE(arena, cascade->maps, room, 1);
    RC_TAKE(arena, cascade->directions, 2 * room, channels);
    return RC_SUCCESS;
}

static double gain_of(double complex pole) {
    return sqrt((1 - cabs(pole)) * (1 + cabs(pole)));
}

/* Two real poles share a section. The second sees the change that the first makes. */
static rc_new_section add_real_mode(rc_cascade *c, double pole, const double complex *row) {
    size_t place = c->has_room, m = c->channels;
    c->sections += !c->has_room;
    c->has_room = !c->has_room;
    c->order++;
    size_t state = 2 * (c->sections - 1) + place;
    double(*map)[4] = c->maps[c->sections - 1], *u = c->directions + state * m;
    for (size_t j = 0; j < m; j++)
        u[j] = creal(row[j]);
    if (!(rc_normalize(u, m) > 0))
        u[0] = NAN;
    double gain = gain_of(pole), overlap = place ? rc_dot_product(u - m, u, m) : 0;
    for (size_t k = 0; k < 4; k++) {
        double x = k == place, s = (k == 2 + place) + overlap * map[2][k];
        map[place][k] = pole * x + gain * s;
        map[2 + place][k] = gain * x - (1 + pole) * s;
    }
    return (rc_new_section){{1, u, {{pole}}}, state, {{gain}}};
}

/* What loses more of its length in a second orthogonalisation was only rounding (Kahan). */
static const double kept_by_a_direction = 0.5;

/* Fills the orthonormal `u` (2 x channels) so that the row is a phase times c u[0] + i s u[1], and
 * returns s. If that is 0, so is u[1]. */
static double find_plane(const double complex *row, size_t channels, double *u) {
    double *second = u + channels, lengths[2];
    double complex squares = 0;
    for (size_t j = 0; j < channels; j++)
        squares += row[j] * row[j];
    double complex phase = cexp(-I * carg(squares) / 2);
    for (size_t j = 0; j < channels; j++) {
        u[j] = creal(phase * row[j]);
        second[j] = cimag(phase * row[j]);
    }
    if (!(rc_normalize(u, channels) > 0))
        u[0] = NAN;
    for (size_t pass = 0; pass < 2; pass++) {
        double share = rc_dot_product(u, second, channels);
        for (size_t j = 0; j < channels; j++)
            second[j] -= share * u[j];
        lengths[pass] = rc_normalize(second, channels);
    }
    if (lengths[1] > kept_by_a_direction)
        return lengths[0];
    memset(second, 0, channels * sizeof *second);
    return 0;
}

/* The complex sections of a pair, within its plane. */
typedef struct {
    double complex poles[2], phases[2], directions[2][2];
    double complex states[2][2]; /* unitary: the complex states in terms of the real ones */
    double gain;
} conjugates;

/* The first complex state has E x^2 = rho. So it is a phase times C x1 + i S x2, with C^2 - S^2 =
 * |rho|, and the second is what its conjugate adds to it. */
static void find_real_states(conjugates *pair, double c, double s) {
    double complex p = pair->poles[0], below = (1 - p) * (1 + p);
    double power = pair->gain * pair->gain;
    double twice_product = 2 * hypot(cimag(p), power * c * s);
    double angle = atan2(twice_product, power * (c - s) * (c + s)) / 2;
    double complex phase = cexp(-I * carg(below) / 2);
    pair->states[0][0] = phase * cos(angle);
    pair->states[0][1] = phase * I * sin(angle);
    pair->states[1][0] = conj(phase) * sin(angle);
    pair->states[1][1] = conj(phase) * -I * cos(angle);
}

/* Column k of the map is what the two complex sections make of unit vector k. */
static void find_map(const conjugates *pair, double map[4][4]) {
    for (size_t k = 0; k < 4; k++) {
        double complex change[2] = {0}, next[2];
        for (size_t i = 0; i < 2; i++) {
            const double complex *u = pair->directions[i];
            double complex p = pair->poles[i], x = k < 2 ? pair->states[i][k] : 0;
            double complex s =
                conj(u[0]) * ((k == 2) + change[0]) + conj(u[1]) * ((k == 3) + change[1]);
            next[i] = p * x + pair->gain * s;
            for (size_t j = 0; j < 2; j++)
                change[j] += u[j] * (pair->phases[i] * (pair->gain * x - conj(p) * s) - s);
        }
        for (size_t j = 0; j < 2; j++) {
            map[j][k] =
                creal(conj(pair->states[0][j]) * next[0] + conj(pair->states[1][j]) * next[1]);
            map[2 + j][k] = creal(change[j]);
        }
    }
}

/* The first direction is u = (c, -i s), and w = (s, i c) is across it. The conjugate row leaves the
 * first section as the conjugate of the second direction, which is along u + across w. */
static rc_new_section add_pair(rc_cascade *cascade, double complex p, const double complex *row) {
    size_t first = 2 * cascade->sections;
    double *u = cascade->directions + first * cascade->channels;
    double s = find_plane(row, cascade->channels, u), c = sqrt((1 - s) * (1 + s));
    double complex f = (1 - p) / (1 - conj(p));
    double complex along = (c - s) * (c + s) * f * (p - conj(p)) / ((1 - p) * (1 + p));
    double length = hypot(cabs(along), 2 * c * s), across = 2 * c * s / length;
    along /= length;
    double complex second[] = {along * c + across * s, I * (across * c - along * s)};
    double complex beside[] = {conj(along) * s - across * c, I * (conj(along) * c + across * s)};
    conjugates pair = {{p, conj(p)}, {f, conj(f)}, {{c, -I * s}, {second[0], second[1]}}};
    pair.gain = gain_of(p);
    find_real_states(&pair, c, s);
    find_map(&pair, cascade->maps[cascade->sections++]);
    cascade->order += 2;
    cascade->has_room = false;

    const double complex turns[3][2][2] = {
        {{c, s}, {-I * s, I * c}},
        {{conj(f) * along, conj(f) * -across}, {across, conj(along)}},
        {{f * conj(second[0]), f * conj(second[1])}, {conj(beside[0]), conj(beside[1])}}};
    rc_new_section section = {{2, u}, first};
    memcpy(section.passage.pole, pair.poles, sizeof pair.poles);
    memcpy(section.passage.turns, turns, sizeof turns);
    for (size_t k = 0; k < 4; k++)
        section.mixing[k / 2][k % 2] = pair.gain * pair.states[k / 2][k % 2];
    return section;
}

rc_new_section rc_add_mode(rc_cascade *cascade, double complex pole, const double complex *row,
                           bool paired) {
    return paired ? add_pair(cascade, pole, row) : add_real_mode(cascade, creal(pole), row);
}

/* The phase is 1, and each complex number is a real block of 2 x 2. */
void rc_add_complex_section(rc_cascade *cascade, double complex pole, const double complex *u) {
    size_t half = cascade->channels / 2;
    const double complex map[2][2] = {{pole, gain_of(pole)}, {gain_of(pole), -1 - conj(pole)}};
    for (size_t k = 0; k < 4; k++) {
        double complex unit = k % 2 ? I : 1;
        for (size_t i = 0; i < 2; i++) {
            cascade->maps[cascade->sections][2 * i][k] = creal(unit * map[i][k / 2]);
            cascade->maps[cascade->sections][2 * i + 1][k] = cimag(unit * map[i][k / 2]);
        }
    }
    for (size_t k = 0; k < 2; k++) {
        double *direction = cascade->directions + (2 * cascade->sections + k) * cascade->channels;
        for (size_t j = 0; j < half; j++) {
            direction[j] = creal((k ? I : 1) * u[j]);
            direction[half + j] = cimag((k ? I : 1) * u[j]);
        }
    }
    cascade->sections++;
    cascade->order++;
}
