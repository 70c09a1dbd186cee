/* The Matrix Market format (Boisvert, Pozo and Remington 1996). Coordinates count from 1; an array
 * runs down its columns; a symmetric matrix lists its lower triangle, and a skew-symmetric one
 * leaves out the diagonal too. */
#include "read/market.h"

#include "os/text.h"

#include <math.h>
#include <string.h>

typedef struct market {
    const char *name;
    span text;
    cursor line;
    bool coordinates, pattern;
    int mirror; /* entry (j, i) is this multiple of entry (i, j); 0 if they are unrelated */
} market;

static _Noreturn void refuse(const market *file, const char *at, const char *cause) {
    fail(BAD_DATA, "%s, line %zu: %s", file->name, line_number(file->text, at), cause);
}

/* Which of the choices the banner's next word is. */
static size_t banner_word(market *file, const char *const *choices) {
    span cell = span_of("");
    next_cell(&file->line, &cell);
    for (size_t i = 0; choices[i]; i++)
        if (!strcasecmp(span_text(cell), choices[i]))
            return i;
    refuse(file, file->text.at,
           format("cannot read a Matrix Market file of kind '%.40s'", span_text(cell)));
}

static void read_banner(market *file) {
    next_line(&file->line);
    banner_word(file, (const char *[]){"%%MatrixMarket", NULL});
    banner_word(file, (const char *[]){"matrix", NULL});
    file->coordinates = banner_word(file, (const char *[]){"array", "coordinate", NULL});
    const char *last = file->coordinates ? "pattern" : NULL;
    const char *const fields[] = {"real", "double", "integer", "unsigned-integer", last, NULL};
    file->pattern = banner_word(file, fields) == 4; /* the unsigned kind is SciPy's addition */
    file->mirror =
        (int)banner_word(file, (const char *[]){"skew-symmetric", "general", "symmetric", NULL}) -
        1;
}

static size_t read_count(market *file, const char *start, const char *what, size_t least,
                         size_t most) {
    span cell = span_of("");
    size_t value;
    next_cell(&file->line, &cell);
    if (!parse_count(cell, &value) || value < least || value > most)
        refuse(
            file, start,
            format("%s must be from %zu to %zu, not '%.40s'", what, least, most, span_text(cell)));
    return value;
}

/* In an array, `found` comes with its place set. */
static entry read_entry(market *file, entry found, size_t rows, size_t columns) {
    const char *start = file->line.rest.at;
    if (file->coordinates) {
        found.row = read_count(file, start, "the row", 1, rows) - 1;
        found.column = read_count(file, start, "the column", 1, columns) - 1;
    }
    span cell = span_of("");
    if (!file->pattern && !(next_value(&file->line, &cell, &found.value) && isfinite(found.value)))
        refuse(file, start, format("'%.40s' is not a finite number", span_text(cell)));
    if (file->line.in_line)
        refuse(file, start, "the line holds more than one entry");
    if (file->mirror && found.row < found.column + (file->mirror < 0))
        refuse(file, start, "a matrix with a symmetry lists only its lower triangle");
    return found;
}

bool is_market(span bytes) {
    span start = {bytes.at, span_length(bytes) > 20 ? bytes.at + 20 : bytes.end};
    return find_ignoring_case(span_text(start), "%MatrixMarket");
}

matrix parse_market(const char *name, span text, bool transposed) {
    market file = {.name = name, .text = text, .line = {text, {' ', '.'}, false}};
    read_banner(&file);
    next_row(&file.line);
    const char *start = file.line.rest.at;
    size_t rows = read_count(&file, start, "the number of rows", 1, MOST_SPARSE_SIDE);
    size_t columns = read_count(&file, start, "the number of columns", 1, MOST_SPARSE_SIDE);
    if (file.mirror && rows != columns)
        refuse(&file, start, "a matrix with a symmetry must be square");
    size_t skew = file.mirror < 0, count = 0;
    size_t promised = file.coordinates
                          ? read_count(&file, start, "the number of entries", 0, PTRDIFF_MAX)
                      : file.mirror ? rows * (rows + 1) / 2 - skew * rows
                                    : rows * columns;
    if (promised > span_length(text) / 2)
        refuse(&file, start, format("the file is too short for %zu entries", promised));

    entry *entries = take(promised, file.mirror ? 2 : 1, sizeof *entries);
    entry next = {skew, 0, 1};
    for (size_t k = 0; k < promised; k++) {
        if (!next_row(&file.line))
            fail(BAD_DATA, "%s is cut short: it holds %zu of %zu entries", name, k, promised);
        entry found = read_entry(&file, next, rows, columns);
        entries[count++] = found;
        if (file.mirror && found.row != found.column)
            entries[count++] = (entry){found.column, found.row, file.mirror * found.value};
        if (++next.row == rows) {
            next.column++;
            next.row = file.mirror ? next.column + skew : 0;
        }
    }
    if (next_row(&file.line))
        refuse(&file, file.line.rest.at, format("the file promised only %zu entries", promised));
    for (size_t k = 0; transposed && k < count; k++)
        entries[k] = (entry){entries[k].column, entries[k].row, entries[k].value};
    return from_entries(entries, count, transposed ? columns : rows, transposed ? rows : columns);
}
