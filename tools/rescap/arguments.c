#include "arguments.h"

#include "read/number.h"

#include <math.h>
#include <string.h>

enum {
    LONGEST_WORD = 40
};

/* The fewest insertions, deletions, changes and swaps of neighbours between two words. */
static size_t edit_distance(const char *a, const char *b) {
    size_t m = strnlen(a, LONGEST_WORD);
    size_t n = strnlen(b, LONGEST_WORD);
    unsigned char d[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= m; i++)
        for (size_t j = 0; j <= n; j++) {
            int best = i && j ? d[i - 1][j - 1] + (a[i - 1] != b[j - 1]) : (int)(i + j);
            if (i && j)
                best = (int)fmin(best, 1 + fmin(d[i - 1][j], d[i][j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = (int)fmin(best, 1 + d[i - 2][j - 2]);
            d[i][j] = (unsigned char)best;
        }
    return d[m][n];
}

typedef struct guess {
    const char *typed, *best;
    size_t distance;
} guess;

static void consider(guess *so_far, const char *name) {
    size_t distance = edit_distance(so_far->typed, name);
    size_t length = strlen(so_far->typed);
    if (distance > 2 && length > 2 && strstr(name, so_far->typed))
        distance = 2;
    if (distance <= 1 + length / 3 && (!so_far->best || distance < so_far->distance)) {
        so_far->best = name;
        so_far->distance = distance;
    }
}

const job *find_job(const char *name) {
    guess close = {.typed = name};
    for (const job *one = jobs; one->name; one++) {
        if (!strcmp(one->name, name))
            return one;
        consider(&close, one->name);
    }
    fail(BAD_USAGE, "there is no job '%s'%s", name,
         close.best ? format("; did you mean '%s'?", close.best) : "; see 'rescap --help'");
}

const option *find_option(const arguments *given, const char *name) {
    unsigned wanted = (given->job ? given->job->bit : ANY_JOB) | (given->sweep ? SWEEP : 0);
    guess close = {.typed = name};
    const option *of_other_job = NULL;
    for (const option *one = options; one->help; one++) {
        bool named = one->name && (!strcmp(one->name, name) ||
                                   (one->letter && one->letter == *name && !name[1]));
        if (named && one->jobs & wanted)
            return one;
        if (named)
            of_other_job = one;
        if (one->name && one->jobs & wanted)
            consider(&close, one->name);
    }
    if (of_other_job && given->job)
        fail(BAD_USAGE, "--%s is not an option of 'rescap %s'%s", of_other_job->name,
             given->job->name,
             given->job->run
                 ? ""
                 : format("; name the job first, as in 'rescap %s ipc'", given->job->name));
    fail(BAD_USAGE, "there is no option %s%s%s", strlen(name) == 1 ? "-" : "--", name,
         close.best ? format("; did you mean --%s?", close.best) : "");
}

/* Reads the option at `word`, and returns the last word that belongs to it. */
static char **parse_option(arguments *given, char **word) {
    const char *name = *word + 1 + ((*word)[1] == '-');
    const char *equals = strchr(name, '=');
    const option *found = find_option(given, equals ? span_text((span){name, equals}) : name);
    if (!found->value && equals)
        fail(BAD_USAGE, "--%s takes no value", found->name);
    if (found->value && !equals && (!word[1] || !strncmp(word[1], "--", 2)))
        fail(BAD_USAGE, "--%s needs a value: %s", found->name, value_text(found));
    if (!(found->kind & REPEATS) && has(given, found->name))
        fail(BAD_USAGE, "--%s is given twice", found->name);
    const char *value = equals ? equals + 1 : found->value ? *++word : "";
    given->settings[given->count++] = (setting){found, value, false};
    return word;
}

arguments parse_arguments(char **words) {
    size_t count = 0;
    while (words[count])
        count++;
    arguments given = {.settings = TAKE(setting, count)};
    for (; *words && **words != '-' && (!given.job || !given.job->run); words++) {
        given.job = find_job(*words);
        given.compares |= given.job->bit == COMPARE;
        given.sweep |= given.job->bit == SWEEP;
    }
    if (given.sweep && given.compares)
        fail(BAD_USAGE, "a comparison cannot be swept, nor a sweep compared");
    for (bool only_files = false; *words; words++) {
        if (only_files || **words != '-' || !(*words)[1])
            given.settings[given.count++] = (setting){&table_operand, *words, false};
        else if (!strcmp(*words, "--"))
            only_files = true;
        else
            words = parse_option(&given, words);
    }
    return given;
}

static setting *find_setting(const arguments *given, const char *name, size_t index) {
    for (setting *one = given->settings; one < given->settings + given->count; one++)
        if (!strcmp(one->option->name, name) && index-- == 0)
            return one;
    return NULL;
}

bool has(const arguments *given, const char *name) {
    return find_setting(given, name, 0);
}

const char *nth_text(const arguments *given, const char *name, size_t index) {
    setting *found = find_setting(given, name, index);
    if (found)
        found->used = true;
    return found ? found->value : NULL;
}

const char *get_text(const arguments *given, const char *name, const char *fallback) {
    const char *text = nth_text(given, name, 0);
    return text ? text : fallback;
}

bool get_flag(const arguments *given, const char *name) {
    return nth_text(given, name, 0);
}

static double to_number(const char *name, const char *text) {
    double value;
    if (!parse_number(span_of(text), '.', &value) || !isfinite(value))
        fail(BAD_USAGE, "--%s needs a number, not '%s'", name, text);
    return value;
}

/* 1e5 is a count too. */
static size_t to_count(const char *name, const char *text) {
    size_t count;
    double value;
    if (parse_count(span_of(text), &count))
        return count;
    if (!parse_number(span_of(text), '.', &value) || value < 0 || value != floor(value) ||
        value >= (double)SIZE_MAX)
        fail(BAD_USAGE, "--%s needs a whole number from 0 to %.1e, not '%s'", name,
             (double)SIZE_MAX, text);
    return (size_t)value;
}

double get_number(const arguments *given, const char *name, double fallback) {
    const char *text = nth_text(given, name, 0);
    return text ? to_number(name, text) : fallback;
}

size_t get_count(const arguments *given, const char *name, size_t fallback) {
    const char *text = nth_text(given, name, 0);
    return text ? to_count(name, text) : fallback;
}

int get_choice(const arguments *given, const char *name, int fallback) {
    const char *text = nth_text(given, name, 0);
    if (!text)
        return fallback;
    const option *asked = find_setting(given, name, 0)->option;
    for (const choice *one = asked->choices; one->word; one++)
        if (!strcasecmp(one->word, text))
            return one->value;
    fail(BAD_USAGE, "--%s is one of %s, not '%s'", name, value_text(asked), text);
}

const double *get_numbers(const arguments *given, const char *name, size_t *count) {
    const char **items = split_list(get_text(given, name, ""), ',', count);
    double *values = TAKE(double, *count);
    for (size_t i = 0; i < *count; i++)
        values[i] = to_number(name, items[i]);
    return values;
}

const size_t *get_counts(const arguments *given, const char *name, size_t *count) {
    const char **items = split_list(get_text(given, name, ""), ',', count);
    size_t *values = TAKE(size_t, *count);
    for (size_t i = 0; i < *count; i++)
        values[i] = to_count(name, items[i]);
    return values;
}

void refuse_unused(const arguments *given) {
    for (const setting *one = given->settings; one < given->settings + given->count; one++) {
        if (!one->used && one->option == &table_operand)
            fail(BAD_USAGE,
                 "'%s' is not expected here; if it came from a pattern, put that in quotes",
                 one->value);
        if (!one->used)
            fail(BAD_USAGE, "--%s has no effect with the other options given", one->option->name);
    }
}
