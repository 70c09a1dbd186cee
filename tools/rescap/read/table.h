/* A table of numbers from any file that the command reads. */
#ifndef COMMAND_READ_TABLE_H
#define COMMAND_READ_TABLE_H

#include "read/cells.h"

/* What the user says about a file. */
typedef struct reading {
    dialect style;
    size_t skipped_lines;
    bool transposed;
    bool matrix;   /* its first row is never a header of numbers */
    bool labelled; /* its first column labels the rows, even if with numbers */
} reading;

typedef struct table {
    const char *name;
    rc_array values;    /* NaN where a cell is not a number */
    const char **names; /* of the columns, or NULL */
    const char *noun;   /* for a column, if it stands for something else */
    bool transposed;
    size_t rows_cut; /* from the top, by cut_rows */

    /* For text only: where each row of the file starts, and its leading cells that are labels. */
    span text;
    dialect style;
    const char **starts;
    size_t *lines; /* the number of each such line; filled in when one is first needed */
    size_t line_count, labels;
    bool *set_apart; /* by row: lines were passed over above it; NULL unless rows are lines */
} table;

/* Reads a path or "FILE.mat:NAME". The contents decide the format. */
table read_table(const char *source, reading how);

/* The bytes of a source; those of a .npy file if it is a MATLAB variable. */
span read_source(const char *source);

table parse_table(const char *name, span bytes, reading how);

/* Native float64 is used where it lies; other types are converted. A vector is one column. */
rc_array parse_npy(const char *name, span bytes);

/* The text of a cell; empty unless the table is text. */
span table_cell(const table *from, size_t row, size_t column);

/* The first column as text, if it is `known` or seen to label the rows; otherwise NULL. */
const char **row_labels(const table *from, bool known);

/* A column's name, or its number from 1. */
const char *column_label(const table *from, size_t column);

/* Such as "run.csv, line 12". */
const char *row_place(const table *from, size_t row);

/* Such as "run.csv, line 12, column 3 (x1)". */
const char *cell_place(const table *from, size_t row, size_t column);

/* The line of a row, from 1; 0 unless rows are lines of text. */
size_t row_line(const table *from, size_t row);

/* Keeps the rows from `first` up to `end`. */
void cut_rows(table *from, size_t first, size_t end);

/* Whether a cell holds text that is neither a number nor a mark for a missing one. */
bool is_word(const table *from, size_t row, size_t column);

/* What SCPI instruments write for a reading that is out of range, or was not taken. */
static inline bool is_overflow(double value) {
    return value == 9.9e37 || value == -9.9e37 || value == 9.91e37;
}

/* Fails with the place of a cell and why it is not a finite number. */
_Noreturn void refuse_cell(const table *from, size_t row, size_t column);

static inline double element(const rc_array *array, size_t row, size_t column) {
    return array
        ->data[(ptrdiff_t)row * array->row_stride + (ptrdiff_t)column * array->column_stride];
}

static inline rc_array row_major(const double *data, size_t rows, size_t columns) {
    return (rc_array){data, rows, columns, (ptrdiff_t)columns, 1};
}

static inline rc_array transpose(rc_array a) {
    return (rc_array){a.data, a.columns, a.rows, a.column_stride, a.row_stride};
}

#endif
