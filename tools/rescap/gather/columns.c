#include "gather/columns.h"

#include <ctype.h>
#include <string.h>

/* Ignores case, and knows only * and ?, as names are full of brackets. */
static bool matches(const char *pattern, const char *name) {
    const char *star = NULL, *retry = NULL;
    while (*name) {
        if (*pattern == '*') {
            star = ++pattern;
            retry = name;
        } else if (*pattern == '?') {
            pattern++;
            name++;
            while ((*name & 0xc0) == 0x80) /* the rest of a UTF-8 character */
                name++;
        } else if (tolower((unsigned char)*pattern) == tolower((unsigned char)*name)) {
            pattern++;
            name++;
        } else if (star) {
            pattern = star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

const char *list_columns(const table *from, selection picked, size_t most) {
    const char *list = "";
    for (size_t k = 0; k < picked.count; k++) {
        if (k == most && k + 1 < picked.count)
            return format("%s and %zu more", list, picked.count - k);
        list = format("%s%s%.40s", list, k ? ", " : "", column_label(from, picked.columns[k]));
    }
    return list;
}

void remove_columns(const table *from, selection *picked, selection unwanted) {
    bool *marked = TAKE(bool, from->values.columns);
    for (size_t k = 0; k < unwanted.count; k++)
        marked[unwanted.columns[k]] = true;
    size_t kept = 0;
    for (size_t k = 0; k < picked->count; k++)
        if (!marked[picked->columns[k]])
            picked->columns[kept++] = picked->columns[k];
    picked->count = kept;
}

static _Noreturn void refuse_item(const table *from, const char *item) {
    const char *noun = from->noun ? from->noun : "column";
    if (from->doubt)
        fail(BAD_DATA, "there is no column '%s'. %s", item, from->doubt);
    if (!from->names)
        fail(BAD_DATA,
             "%s has no %s '%s': it gives no name for each %s, so pick by number, from 1 to %zu",
             from->name, noun, item, noun, from->values.columns / (1 + from->shape.is_complex));
    fail(BAD_DATA, "%s has no %s '%s'; it has %s", from->name, noun, item,
         list_columns(from, pick_columns(from, NULL, NULL), 40));
}

static size_t find_name(const table *from, const char *name,
                        int (*compare)(const char *, const char *)) {
    size_t found = NO_COLUMN;
    for (size_t j = 0; from->names && j < from->values.columns; j++) {
        if (compare(from->names[j], name) != 0)
            continue;
        if (found != NO_COLUMN)
            fail(BAD_DATA, "%s: columns %zu and %zu are both called '%s'; pick by number",
                 from->name, found + 1, j + 1, name);
        found = j;
    }
    return found;
}

size_t name_column(const table *from, const char *name) {
    size_t exact = find_name(from, name, strcmp);
    return exact != NO_COLUMN ? exact : find_name(from, name, strcasecmp);
}

/* A number that counts to one column, but is the name of another, may mean either. So may one that
 * counts to a column whose name is the next number, as under the header 0, 1, 2. */
static void check_number(const table *from, const char *item, size_t number) {
    size_t named = name_column(from, format("%zu", number)), own;
    bool shifted = from->names && number >= 1 && number <= from->values.columns &&
                   parse_count(span_of(from->names[number - 1]), &own) && own + 1 == number;
    if (named != NO_COLUMN ? named + 1 != number : shifted)
        fail(BAD_DATA,
             "%s has columns that are named by numbers, so '%s' is ambiguous; write a range of "
             "names as A..B, or count the columns from 1 with '#%s'",
             from->name, item, item);
}

/* The columns from `*first` to `*last` of "3", "3-7" or "3-", with or without # in front. */
static bool find_numbers(const table *from, const char *item, size_t *first, size_t *last) {
    const char *start = item + (*item == '#');
    const char *dash = start + strcspn(start, "-");
    size_t parts = 1 + from->shape.is_complex;
    size_t columns = from->values.columns / parts;
    if (!parse_count((span){start, dash}, first))
        return false;
    *last = *dash ? columns : *first;
    bool closed = *dash && dash[1];
    if (closed && !parse_count(span_of(dash + 1), last))
        return false;
    if (start == item) {
        check_number(from, item, *first);
        check_number(from, item, closed ? *last : *first);
    }
    if (*first < 1 || *first > *last || *last > columns)
        return false;
    *first = (*first - 1) * parts;
    *last = *last * parts - 1;
    return true;
}

/* The same for any item but a pattern. Named nodes have no numbers, as their order is an accident.
 */
static bool find_range(const table *from, const char *item, size_t *first, size_t *last) {
    *first = name_column(from, item);
    *last = *first;
    if (*first != NO_COLUMN)
        return true;
    if (from->noun && from->names)
        return false;
    const char *dots = strstr(item, "..");
    if (!dots)
        return find_numbers(from, item, first, last);
    *first = name_column(from, span_text((span){item, dots}));
    *last = name_column(from, dots + 2);
    return *first <= *last && *last != NO_COLUMN;
}

selection pick_columns(const table *from, const char *list, const bool *taken) {
    size_t columns = from->values.columns, count = 1;
    const char *whole = list ? list : "*";
    const char **items = &whole;
    if (strchr(whole, ',') && name_column(from, whole) == NO_COLUMN)
        items = split_list(whole, ',', &count);
    selection picked = {TAKE(size_t, columns), 0};
    bool *chosen = TAKE(bool, columns);
    for (size_t k = 0; k < count; k++) {
        size_t first, last;
        bool named = list && find_range(from, items[k], &first, &last), found = named || !list;
        for (size_t j = named ? first : 0; j < (named ? last + 1 : columns); j++) {
            const char *name = from->names ? from->names[j] : "";
            if (!named && ((from->names && !*name) || !*items[k] || !matches(items[k], name)))
                continue;
            found = true;
            if (!chosen[j] && (named || !taken || !taken[j]))
                chosen[picked.columns[picked.count++] = j] = true;
        }
        if (!found)
            refuse_item(from, items[k]);
    }
    return picked;
}
