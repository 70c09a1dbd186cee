#include "read/matrix.h"

#include "os/text.h"
#include "read/market.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_NUMBERED = 3 /* rows, for 1, 2, 3 to look like a count */
};

static void check_order(const table *read, const char **rows) {
    for (size_t j = 1; j < read->values.columns; j++)
        for (size_t i = 0; i < read->values.rows && strcmp(read->names[j], rows[j - 1]) != 0; i++)
            if (!strcmp(read->names[j], rows[i]))
                fail(BAD_DATA, "%s: its rows and columns are in different orders, first at '%s'",
                     read->name, rows[i]);
}

/* If the first column numbers the rows from 0 or 1, in any order: the row that has each number. */
static size_t *order_by_number(const table *read) {
    size_t rows = read->values.rows;
    size_t *order = TAKE(size_t, rows);
    bool *seen = TAKE(bool, rows);
    double least = INFINITY;
    for (size_t i = 0; i < rows; i++)
        least = fmin(least, element(&read->values, i, 0));
    for (size_t i = 0; i < rows; i++) {
        double place = element(&read->values, i, 0) - least;
        if ((least != 0 && least != 1) || place != floor(place) || place >= rows ||
            seen[(size_t)place])
            return NULL;
        seen[(size_t)place] = true;
        order[(size_t)place] = i;
    }
    return order;
}

static const char node_words[] = "|node|nodes|node_id|neuron|state|id|index|row|unnamed: 0|";

/* Whether the header says that the first column names nodes. Fails if that is only likely. */
static bool has_node_column(const table *read) {
    size_t rows = read->values.rows;
    if (!read->starts || read->values.columns < 2)
        return false;
    const char *name = read->names ? read->names[0] : "";
    if (is_among(span_of(name), node_words))
        return true;
    for (size_t j = 1; read->names && read->values.columns < rows && j < read->values.columns; j++)
        if (is_among(span_of(read->names[j]), node_words))
            fail(BAD_DATA, "%s: column %zu is '%s', but the nodes must be in the first column",
                 read->name, j + 1, read->names[j]);
    const size_t *order = order_by_number(read);
    bool counts = order && rows >= FEWEST_NUMBERED && rows != read->values.columns;
    for (size_t i = 0; counts && i < rows; i++)
        counts = order[i] == i;
    if (counts && !(read->names && !*name) && !find_ignoring_case(name, "weight"))
        fail(BAD_DATA,
             "%s: the first column counts the rows, so it may hold node numbers or weights; add a "
             "header that calls it 'node' or 'weight'",
             read->name);
    return false;
}

/* Numbered rows stand for the states in the order of their numbers. */
static void sort_by_number(const table *read, matrix *made) {
    const size_t *order = order_by_number(read);
    if (!order)
        return;
    double *values = take(made->rows, made->columns, sizeof *values);
    const char **names = TAKE(const char *, made->rows);
    for (size_t i = 0; i < made->rows; i++) {
        names[i] = made->names[order[i]];
        for (size_t j = 0; j < made->columns; j++)
            values[i * made->columns + j] = element(&made->dense, order[i], j);
    }
    made->dense = row_major(values, made->rows, made->columns);
    made->names = names;
}

static table parse_one_table(const char *name, span bytes, reading how) {
    how.matrix = true;
    tables all = parse_tables(name, bytes, how);
    if (all.count > 1)
        fail(BAD_DATA, "%s picks %zu arrays, but a matrix is one", name, all.count);
    if (all.at->shape.axes > 2)
        fail(BAD_DATA, "%s is %s, but a matrix has two dimensions", name,
             shape_text(&all.at->shape));
    if (all.at->shape.is_complex && !how.takes_complex)
        fail(BAD_DATA, "%s holds complex numbers, but only real ones are taken here", name);
    return *all.at;
}

matrix parse_matrix(const char *name, span bytes, reading how) {
    if (is_market(bytes))
        return parse_market(name, plain_text(name, bytes), how.transposed);
    table read = parse_one_table(name, bytes, how);
    const char **names = row_labels(&read, how.labelled || has_node_column(&read));
    size_t first = names != NULL;
    size_t rows = read.values.rows;
    bool square = read.values.columns == rows + first;
    if (names && read.names && square)
        check_order(&read, names);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = first; j < read.values.columns; j++)
            if (!isfinite(element(&read.values, i, j)))
                refuse_cell(&read, i, j);
    rc_array values = read.values;
    values.data += first;
    values.columns -= first;
    if (read.shape.is_complex) {
        values.columns /= 2;
        values.column_stride *= 2;
    }
    if (how.transposed)
        values = transpose(values);
    matrix made = {values.rows, values.columns, .dense = values, .names = names};
    if (read.shape.is_complex) {
        made.imaginary = values;
        made.imaginary.data++;
    }
    if (names && !square && !how.transposed)
        sort_by_number(&read, &made);
    return made;
}
