/* Short numbers were either typed, and mean what they say, or rounded. People type whole numbers,
 * or few digits and few different values, so all else counts as rounded. Two kinds may be either:
 * many values of two digits, and a few long ones that are all near short ones, as 1.000001 is. */
#include "linear/resolution.h"

#include <float.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SAMPLES = 2000,       /* entries that are examined, evenly spread */
    TYPED_VALUES = 24,    /* more different values than this were computed */
    SINGLE_AS_DIGITS = 9, /* the longest shortest form of a number in single precision */
};

static const double two_digits = 1e-2;    /* or fewer have a coarser rounding than this */
static const double four_digits = 1e-4;   /* likewise */
static const double slight_offset = 2e-3; /* in units of the second digit */

typedef struct {
    int bits, digits;  /* the most that any value needs */
    int place;         /* the power of ten of the last digit that any has */
    double off_single; /* the largest relative distance from single precision */
    bool whole, near_short;
    size_t different;
    double seen[TYPED_VALUES + 1];
} survey;

static int bits_of(double value) {
    int exponent = 0;
    unsigned long long mantissa = (unsigned long long)ldexp(frexp(value, &exponent), DBL_MANT_DIG);
    return DBL_MANT_DIG - __builtin_ctzll(mantissa);
}

static void count_digits(double value, survey *s) {
    char text[40];
    snprintf(text, sizeof text, "%.*e", DBL_DIG - 1, value);
    const char *exponent = strchr(text, 'e');
    int digits = strtod(text, NULL) == value ? DBL_DIG : DBL_DECIMAL_DIG;
    while (digits <= DBL_DIG && digits > 1 && exponent[digits - DBL_DIG - 1] == '0')
        digits--;
    int place = (int)strtol(exponent + 1, NULL, 10) + 1 - digits;
    s->digits = digits > s->digits ? digits : s->digits;
    s->place = place < s->place ? place : s->place;
}

/* Whether it is a number of two digits and a slight offset. */
static bool is_near_short(double value) {
    double tens = value / pow(10, floor(log10(value)) - 1);
    return fabs(tens - round(tens)) < slight_offset;
}

static void examine(double value, survey *s) {
    for (size_t i = 0; i < s->different; i++)
        if (s->seen[i] == value)
            return;
    if (s->different <= TYPED_VALUES)
        s->seen[s->different++] = value;
    s->whole = s->whole && value == trunc(value);
    s->near_short = s->near_short && is_near_short(value);
    s->bits = bits_of(value) > s->bits ? bits_of(value) : s->bits;
    s->off_single = fmax(s->off_single, value < FLT_MAX ? fabs((float)value / value - 1) : 1);
    if (s->digits <= DBL_DIG)
        count_digits(value, s);
}

rc_resolution rc_resolution_of(const double *values, size_t count, double stated) {
    const rc_resolution finest = {DBL_EPSILON / 2, 0};
    if (stated > 0)
        return (rc_resolution){stated, 0};
    size_t entries = 0;
    for (size_t i = 0; i < count; i++)
        entries += values[i] != 0;
    survey s = {.place = INT_MAX, .whole = true, .near_short = true};
    for (size_t i = 0, skipped = 0; i < count; i++)
        if (values[i] != 0 && skipped-- == 0) {
            examine(fabs(values[i]), &s);
            skipped = entries / SAMPLES;
        }

    rc_resolution found = {ldexp(1, -s.bits), 0};
    double decimal = 5 * pow(10, -s.digits);
    if (s.digits <= DBL_DIG && decimal > found.relative)
        found = (rc_resolution){decimal, pow(10, s.place) / 2};
    if (s.digits <= SINGLE_AS_DIGITS || s.off_single <= found.relative)
        found.relative = fmax(found.relative, FLT_EPSILON / 2);
    bool few = s.different <= TYPED_VALUES;
    if (s.whole || (few && found.relative > four_digits))
        return finest;
    if (found.relative > two_digits || (few && s.near_short && found.absolute > 0))
        return (rc_resolution){finest.relative, 0, found.relative};
    return found;
}
