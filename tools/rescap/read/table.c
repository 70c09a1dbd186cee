#include "read/table.h"

#include "os/text.h"

#include <math.h>
#include <string.h>

table array_table(const table *source, tensor shape) {
    table made = {.name = source->name, .trial = source->trial, .values = flatten(shape)};
    size_t parts = 1 + shape.is_complex;
    made.shape = tensor_of(made.values);
    made.shape.is_complex = shape.is_complex;
    made.shape.sizes[1] /= parts;
    made.shape.strides[1] *= (ptrdiff_t)parts;
    return made;
}

size_t file_row(const table *from, size_t row) {
    return from->kept ? from->kept[row] : from->rows_cut + row;
}

origin in_own_file(origin cell) {
    while (cell.from->merged) {
        bool whole_row = cell.column == NO_COLUMN;
        origin behind = cell.from->merged[whole_row ? 0 : cell.column];
        cell = (origin){behind.from, file_row(cell.from, cell.row),
                        whole_row ? NO_COLUMN : behind.column};
    }
    return cell;
}

span table_cell(const table *from, size_t row, size_t column) {
    origin at = in_own_file((origin){from, row, column});
    const table *file = at.from;
    span cell = span_of("");
    if (!file->starts)
        return cell;
    row = file_row(file, at.row);
    cursor line = {
        {file->starts[file->transposed ? at.column : row], file->text.end}, file->style, true};
    for (size_t j = 0; j <= (file->transposed ? row + file->labels : at.column); j++)
        if (!next_cell(&line, &cell))
            return span_of("");
    return cell;
}

bool is_word(const table *from, size_t row, size_t column) {
    return isnan(element(&from->values, row, column)) && !is_missing(table_cell(from, row, column));
}

const char **row_labels(const table *from, bool has_labels) {
    if (!from->starts || from->values.columns < 2)
        return NULL;
    has_labels |= from->names && !*from->names[0]; /* as pandas writes its index */
    for (size_t i = 0; !has_labels && i < from->values.rows; i++)
        if (!is_word(from, i, 0))
            return NULL;
    const char **labels = TAKE(const char *, from->values.rows);
    for (size_t i = 0; i < from->values.rows; i++)
        labels[i] = cell_text(table_cell(from, i, 0));
    return labels;
}

const char *column_label(const table *from, size_t column) {
    if (from->shape.is_complex)
        return format("%zu (%s)", column / 2 + 1, column % 2 ? "imaginary" : "real");
    return from->names && *from->names[column] ? from->names[column] : format("%zu", column + 1);
}

void cut_rows(table *from, size_t first, size_t end) {
    from->values.data += (ptrdiff_t)first * from->values.row_stride;
    from->values.rows = end - first;
    from->rows_cut += first;
    if (from->kept)
        from->kept += first;
    if (from->dividers)
        from->dividers += first;
}

void keep_rows(table *from, const size_t *rows, size_t count) {
    size_t columns = from->values.columns, adjacent = 1;
    while (adjacent < count && rows[adjacent] == rows[0] + adjacent)
        adjacent++;
    if (adjacent == count) {
        cut_rows(from, rows[0], rows[0] + count);
        return;
    }
    double *values = take(count, columns, sizeof *values);
    size_t *kept = TAKE(size_t, count);
    unsigned char *dividers = from->dividers ? TAKE(unsigned char, count) : NULL;
    for (size_t i = 0; i < count; i++) {
        kept[i] = file_row(from, rows[i]);
        for (size_t j = 0; j < columns; j++)
            values[i * columns + j] = element(&from->values, rows[i], j);
        for (size_t passed = rows[i]; dividers && i > 0 && passed > rows[i - 1]; passed--)
            if (from->dividers[passed] > dividers[i])
                dividers[i] = from->dividers[passed];
    }
    from->values = row_major(values, count, columns);
    from->kept = kept;
    from->dividers = dividers;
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
    return from->starts && !from->transposed ? line_of(from, file_row(from, row)) : 0;
}

const char *table_name(const table *from) {
    return from->trial ? format("%s, trial %zu", from->name, from->trial) : from->name;
}

const char *row_place(const table *from, size_t row) {
    origin at = in_own_file((origin){from, row, NO_COLUMN});
    if (row_line(at.from, at.row))
        return format("%s, line %zu", at.from->name, row_line(at.from, at.row));
    return format("%s, %s %zu", table_name(at.from), at.from->transposed ? "column" : "row",
                  file_row(at.from, at.row) + at.from->labels + 1);
}

const char *cell_place(const table *from, size_t row, size_t column) {
    origin at = in_own_file((origin){from, row, column});
    const table *file = at.from;
    const char *place = row_place(file, at.row);
    if (file->transposed && file->starts)
        place = format("%s, line %zu", place, line_of(file, at.column));
    else
        place = format("%s, %s %zu", place, file->transposed ? "row" : "column",
                       at.column / (1 + file->shape.is_complex) + 1);
    bool named = file->names && *file->names[at.column];
    return named ? format("%s (%.60s)", place, file->names[at.column]) : place;
}

void refuse_cell(const table *from, size_t row, size_t column) {
    const char *place = cell_place(from, row, column);
    double value = element(&from->values, row, column);
    span cell = table_cell(from, row, column);
    if (isinf(value) || (is_missing(cell) && find_ignoring_case(span_text(cell), "inf")))
        fail(BAD_DATA, "%s: the value is infinite", place);
    if (is_overflow(value))
        fail(BAD_DATA, "%s: %g is an instrument's mark for an overflow or no reading", place,
             value);
    if (is_missing(cell))
        fail(BAD_DATA, "%s: the value is %s", place,
             holds_text(from) && !span_length(cell) ? "missing" : "NaN");
    const char *hint =
        parse_number(cell, ',', &value) ? "; if its comma is the decimal mark, add --decimal-comma"
        : parse_number(cell, '.', &value) ? " in a table whose decimal mark is the comma"
                                          : "";
    fail(BAD_DATA, "%s: '%.60s' is not a finite number%s", place, cell_text(cell), hint);
}
