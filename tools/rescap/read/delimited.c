#include "read/delimited.h"

#include "read/layout.h"

#include <math.h>
#include <string.h>

static const char **read_names(cursor line, const layout *shape) {
    if (!line.in_line)
        return NULL;
    const char **names = TAKE(const char *, shape->columns);
    span cell;
    for (size_t j = 0; j < shape->columns; j++)
        names[j] = j >= shape->unnamed && next_cell(&line, &cell) ? cell_text(cell) : "";
    return names;
}

/* No fewer than the rows: each has a line end, and a byte for every cell. */
static size_t most_rows(span text, size_t cells) {
    size_t ends = 0, fitting = span_length(text) / cells;
    for (const char *end = "\n\r"; *end; end++)
        for (const char *at = text.at; (at = memchr(at, *end, (size_t)(text.end - at))); at++)
            ends++;
    return 2 + (ends < fitting ? ends : fitting);
}

/* A block under a header with the same names in another order would be read wrongly. */
static void check_repeated_header(const table *read, cursor line, const layout *shape) {
    const char **names = read_names(line, shape);
    for (size_t j = 0; read->names && j < shape->columns; j++)
        if (!*names[j] && *read->names[j])
            return;
    for (size_t j = 0; read->names && j < shape->columns; j++)
        for (size_t k = 0; strcmp(names[j], read->names[j]) != 0 && k < shape->columns; k++)
            if (!strcmp(names[j], read->names[k]))
                fail(BAD_DATA,
                     "%s, line %zu: this header has '%.60s' in another column than the first "
                     "header has; save each block as a file of its own",
                     read->name, line_number(read->text, line.rest.at), names[j]);
}

/* Fills a row, and returns whether the line has a fitting number of cells. */
static bool read_row(cursor *line, const layout *shape, double *row, size_t *cells) {
    size_t count = 0;
    bool spills = false;
    double value;
    for (span cell; next_value(line, &cell, &value); count++) {
        if (count < shape->columns)
            row[count] = value;
        else
            spills |= span_length(cell) > 0;
    }
    for (size_t j = count; j < shape->columns; j++)
        row[j] = NAN;
    *cells = count;
    return !spills && count >= shape->fewest_cells;
}

static void read_rows(table *read, const layout *shape, bool has_blocks) {
    size_t room = most_rows(shape->body.rest, shape->fewest_cells), rows = 0, cells;
    double *values = take(room, shape->columns, sizeof *values);
    read->starts = TAKE(const char *, room);
    read->dividers = TAKE(unsigned char, room);
    for (cursor line = shape->body, above = line; next_row(&line); above = line) {
        cursor start = line;
        double *row = values + rows * shape->columns;
        bool fits = read_row(&line, shape, row, &cells);
        bool is_odd = !fits || isnan(row[0]) || row[0] == 0; /* pandas's header starts with 0 */
        if (has_blocks && is_odd && is_text_line(start, shape)) {
            check_repeated_header(read, start, shape);
            read->dividers[rows] = TEXT_LINES;
            continue;
        }
        if (!fits)
            fail(BAD_DATA, "%s, line %zu: %zu cell%s, but the table has %zu column%s", read->name,
                 line_number(read->text, start.rest.at), cells, cells == 1 ? "" : "s",
                 shape->columns, shape->columns == 1 ? "" : "s");
        if (rows && above.rest.at != start.rest.at && !read->dividers[rows])
            read->dividers[rows] = EMPTY_LINES;
        read->starts[rows++] = start.rest.at;
    }
    read->values = row_major(values, rows, shape->columns);
    read->lines = TAKE(size_t, rows);
    read->line_count = rows;
}

static void transpose_table(table *read) {
    read->names = row_labels(read, false);
    read->units = NULL;
    read->doubt = NULL;
    read->labels = read->names != NULL;
    read->values.data += read->labels;
    read->values.columns -= read->labels;
    read->values = transpose(read->values);
    read->transposed = true;
    read->dividers = NULL;
}

table parse_delimited(const char *name, span bytes, reading how) {
    table read = {.name = name, .text = plain_text(name, bytes)};
    span top = skip_lines(read.text, how.skipped_lines);
    read.style = find_dialect(name, top, how.style);
    layout shape = find_layout(top, read.style, !how.matrix);
    if (!shape.columns)
        fail(BAD_DATA, "%s %s", name,
             next_row(&(cursor){top, {' ', '.'}, false}) ? "holds no rows of numbers" : "is empty");
    if (shape.is_short && how.short_header != UNNAMED_UNKNOWN)
        shape.unnamed = how.short_header == UNNAMED_FIRST;
    if (shape.is_short && how.short_header == UNNAMED_UNKNOWN && !shape.unnamed)
        read.doubt = format("If line %zu of %s is a header, it is one name short; add --unnamed "
                            "first or --unnamed last to say which column has no name",
                            line_number(read.text, shape.header.rest.at), name);
    else
        read.names = read_names(shape.header, &shape);
    read.units = read_names(shape.units, &shape);
    read_rows(&read, &shape, !how.matrix && !how.transposed);
    size_t rows = read.values.rows;
    if (!rows)
        fail(BAD_DATA, "%s holds no rows of numbers", name);
    if (how.matrix)
        return read;

    /* A last row labelled "Total" or "Mean" would pass for a sample if that column is not used. */
    if (rows > 1 && is_word(&read, rows - 1, 0) && !isnan(element(&read.values, rows - 2, 0)))
        refuse_cell(&read, rows - 1, 0);
    /* A vector is a series, whichever way it lies. */
    if (read.values.columns > 1 && (how.transposed || (rows == 1 && !read.names)))
        transpose_table(&read);
    return read;
}
