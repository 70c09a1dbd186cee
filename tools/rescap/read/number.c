/* Decimals are converted here, as strtod takes four times as long, needs a terminator, and knows
 * neither the decimal comma nor the exponent D. It still settles the rare hard case. */
#include "read/number.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool is_digit(const char *at, const char *end) {
    return at < end && *at >= '0' && *at <= '9';
}

static const char *scan_digits(const char *at, const char *end, uint64_t *value) {
    uint64_t sum = *value;
    for (; is_digit(at, end); at++)
        sum = 10 * sum + (uint64_t)(*at - '0');
    *value = sum;
    return at;
}

/* Those that 64 bits hold exactly. */
static const long double powers[] = {1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,
                                     1e7L,  1e8L,  1e9L,  1e10L, 1e11L, 1e12L, 1e13L,
                                     1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L, 1e20L,
                                     1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};

/* digits x 10^exponent. In extended precision both factors are exact, so there is one rounding.
 * The second, to double, is harmless unless the first ended on a tie (Clinger 1990). */
static bool scale_exactly(uint64_t digits, int64_t exponent, double *value) {
    if (LDBL_MANT_DIG < 64 || exponent < -27 || exponent > 27)
        return false;
    long double wide = exponent < 0 ? digits / powers[-exponent] : digits * powers[exponent];
    *value = (double)(wide * (1 + 0x1p-62L));
    return *value == (double)(wide * (1 - 0x1p-62L));
}

static bool convert_slowly(span text, double *value) {
    char copy[400] = "";
    if (span_length(text) >= sizeof copy)
        return false;
    for (char *to = copy; text.at < text.end; text.at++)
        *to++ = *text.at == ',' ? '.' : (*text.at | 0x20) == 'd' ? 'e' : *text.at;
    *value = strtod(copy, NULL);
    return true;
}

/* Adds the exponent at `at`, if there is one, and returns where it ends. */
static const char *scan_exponent(const char *at, const char *end, int64_t *exponent) {
    if (end - at < 2 || ((*at | 0x20) != 'e' && (*at | 0x20) != 'd'))
        return at;
    const char *first = at + 1 + (at[1] == '-' || at[1] == '+');
    uint64_t size = 0;
    const char *last = scan_digits(first, end, &size);
    *exponent += (at[1] == '-' ? -1 : 1) * (int64_t)(last - first > 6 ? 1000000 : size);
    return last > first ? last : at;
}

const char *scan_number(span text, char mark, double *value) {
    const char *start = text.at, *end = text.end;
    if (start == end)
        return NULL;
    bool negative = *start == '-';
    start += negative || *start == '+';
    if (*text.at == "\u2212"[0] && span_starts(text, "\u2212")) { /* the typographic minus */
        negative = true;
        start += strlen("\u2212");
    }

    uint64_t digits = 0;
    const char *at = scan_digits(start, end, &digits);
    int64_t count = at - start, exponent = 0;
    if (at < end && *at == mark) {
        const char *fraction = at + 1;
        at = scan_digits(fraction, end, &digits);
        exponent = fraction - at;
        count -= exponent;
    }
    if (count == 0)
        return NULL;
    for (const char *zero = start; count > 19 && (*zero == '0' || *zero == mark); zero++)
        count -= *zero == '0';
    at = scan_exponent(at, end, &exponent);
    if ((count > 19 || !scale_exactly(digits, exponent, value)) &&
        !convert_slowly((span){start, at}, value))
        return NULL;
    *value *= 1 - 2 * negative;
    return at;
}

bool parse_number(span text, char mark, double *value) {
    return scan_number(text, mark, value) == text.end;
}

bool parse_count(span text, size_t *value) {
    *value = 0;
    for (const char *at = text.at; at < text.end; at++)
        if (!is_digit(at, text.end) || __builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, *at - '0', value))
            return false;
    return text.at < text.end;
}

/* The fields of a date and a time: their letters in a form, as for strftime, and their ranges. */
enum {
    YEAR,
    MONTH,
    DAY,
    HOUR,
    MINUTE,
    SECOND,
    CLOCK_FIELDS
};
static const char field_letters[] = "YmdHMS";
static const int least[] = {1900, 1, 1, 0, 0, 0}, most[] = {9999, 12, 31, 23, 59, 61};

static const char *scan_month_name(const char *at, int *month) {
    static const char *const names[] = {"January",   "February", "March",    "April",
                                        "May",       "June",     "July",     "August",
                                        "September", "October",  "November", "December"};
    for (*month = 1; *month <= most[MONTH]; ++*month) {
        const char *name = names[*month - 1];
        if (!strncasecmp(at, name, 3))
            return at + (strncasecmp(at, name, strlen(name)) ? 3 : strlen(name));
    }
    return NULL;
}

static const char *scan_field(const char *at, size_t field, int *value) {
    uint64_t digits = 0;
    at += strspn(at, " ");
    const char *end = scan_digits(at, at + strnlen(at, field == YEAR ? 4 : 2), &digits);
    *value = (int)digits;
    return end > at && *value >= least[field] && *value <= most[field] ? end : NULL;
}

/* In a form, b is the name of a month and a space is any number of them. Returns the end, or NULL
 * if the text has another form. */
static const char *scan_form(const char *at, const char *form, int fields[CLOCK_FIELDS]) {
    for (; at && *form; form++) {
        const char *letter = strchr(field_letters, *form);
        if (letter)
            at = scan_field(at, (size_t)(letter - field_letters), &fields[letter - field_letters]);
        else if (*form == 'b')
            at = scan_month_name(at, &fields[MONTH]);
        else if (*form == ' ')
            at += strspn(at, " \t");
        else
            at = *at == *form ? at + 1 : NULL;
    }
    return at;
}

/* From 1 March of the year 0. In a year that starts in March, the leap day comes last, and every
 * five months have 153 days. */
static int day_number(int year, int month, int day) {
    year -= month < 3;
    return 365 * year + year / 4 - year / 100 + year / 400 + (153 * ((month + 9) % 12) + 2) / 5 +
           day - 1;
}

/* Sets the days since 1970, and returns where the time of day starts: at `text` if there is no
 * date with a year of four digits. */
static const char *scan_date(const char *text, bool day_first, int *days) {
    const char *const forms[] = {"Y-m-d", "Y/m/d", "d.m.Y",
                                 "d-b-Y", "d b Y", day_first ? "d/m/Y" : "m/d/Y"};
    int date[CLOCK_FIELDS] = {0};
    *days = 0;
    for (size_t i = 0; i < COUNT(forms); i++) {
        const char *at = scan_form(text, forms[i], date);
        if (at && (*at == 'T' || *at == ' ')) {
            *days = day_number(date[YEAR], date[MONTH], date[DAY]) - day_number(1970, 1, 1);
            return at + 1;
        }
    }
    return text;
}

/* Whether all of a text is Z, or an offset such as +02, +0200 or +02:00. */
static bool parse_zone(const char *text, int *minutes) {
    const char *const forms[] = {"H", "HM", "H:M"};
    text += strspn(text, " ");
    for (size_t i = 0; (*text == '+' || *text == '-') && i < COUNT(forms); i++) {
        int offset[CLOCK_FIELDS] = {0};
        const char *end = scan_form(text + 1, forms[i], offset);
        *minutes = (*text == '-' ? -1 : 1) * (60 * offset[HOUR] + offset[MINUTE]);
        if (end && !*end)
            return true;
    }
    return !strcmp(text, "Z");
}

bool parse_clock(span text, bool day_first, double *seconds) {
    char copy[64] = "";
    if (span_length(text) >= sizeof copy)
        return false;
    memcpy(copy, text.at, span_length(text));
    const char *unit = scan_number(text, '.', seconds);
    if (unit && !strcmp(copy + (unit - text.at), " sec"))
        return true;
    int days, zone = 0, clock[CLOCK_FIELDS] = {0};
    const char *at = scan_form(scan_date(copy, day_first, &days), " H:M:S", clock);
    double fraction = 0;
    if (at && (*at == '.' || *at == ','))
        at = scan_number(span_of(at), *at, &fraction);
    if (!at)
        return false;
    if (!strcasecmp(at, " AM") || !strcasecmp(at, " PM"))
        clock[HOUR] = clock[HOUR] % 12 + (strcasecmp(at, " PM") ? 0 : 12);
    else if (*at && !parse_zone(at, &zone))
        return false;
    *seconds = 60 * (60 * (24.0 * days + clock[HOUR]) + clock[MINUTE] - zone) + clock[SECOND];
    *seconds += fraction;
    return true;
}
