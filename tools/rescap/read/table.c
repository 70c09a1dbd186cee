#include "read/table.h"

#include "read/layout.h"

#include <math.h>
#include <string.h>

static const char **read_names(layout shape) {
    const char **names = TAKE(const char *, shape.columns);
    span cell;
    for (size_t j = 0; j < shape.columns; j++)
        names[j] = j >= shape.unnamed && next_cell(&shape.header, &cell) ? cell_text(cell) : "";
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

static void read_rows(table *read, layout shape) {
    size_t room = most_rows(shape.body.rest, shape.fewest_cells), rows = 0;
    double *values = take(room, shape.columns, sizeof *values), value;
    read->starts = TAKE(const char *, room);
    read->set_apart = TAKE(bool, room);
    for (cursor line = shape.body, above = line; next_row(&line); rows++, above = line) {
        read->set_apart[rows] = rows && above.rest.at != line.rest.at;
        double *row = values + rows * shape.columns;
        size_t cells = 0, filled = 0;
        read->starts[rows] = line.rest.at;
        for (span cell; next_value(&line, &cell, &value); cells++) {
            if (cells < shape.columns)
                row[cells] = value;
            else if (span_length(cell))
                filled = cells + 1;
        }
        if (filled || cells < shape.fewest_cells)
            fail(BAD_DATA, "%s, line %zu: %zu cell%s, but the table has %zu column%s", read->name,
                 line_number(read->text, read->starts[rows]), cells, cells == 1 ? "" : "s",
                 shape.columns, shape.columns == 1 ? "" : "s");
        while (cells < shape.columns)
            row[cells++] = NAN;
    }
    read->values = row_major(values, rows, shape.columns);
    read->lines = TAKE(size_t, rows);
    read->line_count = rows;
}

bool is_word(const table *from, size_t row, size_t column) {
    return isnan(element(&from->values, row, column)) && !is_missing(table_cell(from, row, column));
}

static table parse_text(const char *name, span bytes, reading how) {
    table read = {.name = name, .text = utf8_text(name, bytes)};
    span top = skip_lines(read.text, how.skipped_lines);
    read.style = find_dialect(name, top, how.style);
    layout shape = find_layout(top, read.style, !how.matrix);
    if (!shape.columns)
        fail(BAD_DATA, "%s %s", name,
             next_row(&(cursor){top, {' ', '.'}, false}) ? "holds no rows of numbers" : "is empty");
    if (shape.header.in_line)
        read.names = read_names(shape);
    read_rows(&read, shape);

    /* A last row labelled "Total" or "Mean" would pass for a sample if that column is not used. */
    size_t rows = read.values.rows;
    if (!how.matrix && rows > 1 && is_word(&read, rows - 1, 0) &&
        !isnan(element(&read.values, rows - 2, 0)))
        refuse_cell(&read, rows - 1, 0);
    return read;
}

const char **row_labels(const table *from, bool known) {
    if (!from->starts || from->values.columns < 2)
        return NULL;
    known |= from->names && !*from->names[0]; /* as pandas writes its index */
    for (size_t i = 0; !known && i < from->values.rows; i++)
        if (!is_word(from, i, 0))
            return NULL;
    const char **labels = TAKE(const char *, from->values.rows);
    for (size_t i = 0; i < from->values.rows; i++)
        labels[i] = cell_text(table_cell(from, i, 0));
    return labels;
}

static void transpose_table(table *read) {
    read->names = row_labels(read, false);
    read->labels = read->names != NULL;
    read->values.data += read->labels;
    read->values.columns -= read->labels;
    read->values = transpose(read->values);
    read->transposed = true;
    read->set_apart = NULL;
}

table parse_table(const char *name, span bytes, reading how) {
    if (span_starts(bytes, "PK\3\4") || span_starts(bytes, "\x1f\x8b"))
        fail(BAD_DATA, "%s is an archive: unpack a .npz or .gz file; save a spreadsheet as CSV",
             name);
    table read = span_starts(bytes, "\x93NUMPY")
                     ? (table){.name = name, .values = parse_npy(name, bytes)}
                     : parse_text(name, bytes, how);
    if (!read.values.rows || !read.values.columns)
        fail(BAD_DATA, "%s is empty", name);
    /* A vector is a series, whichever way it lies. */
    bool one_row = read.values.rows == 1 && !read.names, one_column = read.values.columns == 1;
    if (!how.matrix && !one_column && (one_row || how.transposed))
        transpose_table(&read);
    return read;
}

span read_source(const char *source) {
    const char *variable, *path = source_path(source, &variable);
    span bytes = read_file(path);
    /* MATLAB's save -ascii writes text under the same suffix. */
    bool binary = memchr(bytes.at, 0, span_length(bytes) < 256 ? span_length(bytes) : 256);
    return variable || (binary && has_suffix(path, ".mat")) ? read_matlab(path, variable) : bytes;
}

table read_table(const char *source, reading how) {
    return parse_table(source, read_source(source), how);
}

span table_cell(const table *from, size_t row, size_t column) {
    span cell = span_of("");
    if (!from->starts)
        return cell;
    row += from->rows_cut;
    cursor line = {
        {from->starts[from->transposed ? column : row], from->text.end}, from->style, true};
    for (size_t j = 0; j <= (from->transposed ? row + from->labels : column); j++)
        if (!next_cell(&line, &cell))
            return span_of("");
    return cell;
}

const char *column_label(const table *from, size_t column) {
    return from->names && *from->names[column] ? from->names[column] : format("%zu", column + 1);
}

void cut_rows(table *from, size_t first, size_t end) {
    from->values.data += (ptrdiff_t)first * from->values.row_stride;
    from->values.rows = end - first;
    from->rows_cut += first;
    if (from->set_apart)
        from->set_apart += first;
}

static size_t line_of(const table *from, size_t start) {
    bool numbered = from->lines[0] > 0;
    for (size_t i = 0; !numbered && i < from->line_count; i++) {
        span since = {i ? from->starts[i - 1] : from->text.at, from->text.end};
        from->lines[i] = (i ? from->lines[i - 1] - 1 : 0) + line_number(since, from->starts[i]);
    }
    return from->lines[start];
}

size_t row_line(const table *from, size_t row) {
    return from->starts && !from->transposed ? line_of(from, from->rows_cut + row) : 0;
}

const char *row_place(const table *from, size_t row) {
    if (row_line(from, row))
        return format("%s, line %zu", from->name, row_line(from, row));
    return format("%s, %s %zu", from->name, from->transposed ? "column" : "row",
                  from->rows_cut + row + from->labels + 1);
}

const char *cell_place(const table *from, size_t row, size_t column) {
    const char *place = row_place(from, row);
    if (from->transposed && from->starts)
        place = format("%s, line %zu", place, line_of(from, column));
    else
        place = format("%s, %s %zu", place, from->transposed ? "row" : "column", column + 1);
    bool named = from->names && *from->names[column];
    return named ? format("%s (%.60s)", place, from->names[column]) : place;
}

void refuse_cell(const table *from, size_t row, size_t column) {
    const char *place = cell_place(from, row, column);
    double value = element(&from->values, row, column);
    span cell = table_cell(from, row, column);
    if (isinf(value) || (is_missing(cell) && strcasestr(span_text(cell), "inf")))
        fail(BAD_DATA, "%s: the value is infinite", place);
    if (is_overflow(value))
        fail(BAD_DATA, "%s: %g is an instrument's mark for an overflow or no reading", place,
             value);
    if (is_missing(cell))
        fail(BAD_DATA, "%s: the value is %s", place,
             from->starts && !span_length(cell) ? "missing" : "NaN");
    const char *hint =
        parse_number(cell, ',', &value) ? "; if its comma is the decimal mark, add --decimal-comma"
        : parse_number(cell, '.', &value) ? " in a table whose decimal mark is the comma"
                                          : "";
    fail(BAD_DATA, "%s: '%.60s' is not a finite number%s", place, cell_text(cell), hint);
}
