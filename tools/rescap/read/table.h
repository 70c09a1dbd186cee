/* A table of numbers that knows where in its file each of them stands. */
#ifndef COMMAND_READ_TABLE_H
#define COMMAND_READ_TABLE_H

#include "read/cells.h"
#include "read/view.h"

#define NO_COLUMN SIZE_MAX

/* Which column a header leaves out if it is one name short. */
typedef enum unnamed {
    UNNAMED_UNKNOWN,
    UNNAMED_FIRST,
    UNNAMED_LAST
} unnamed;

/* What the user says about a file. */
typedef struct reading {
    dialect style;
    size_t skipped_lines;
    unnamed short_header;
    bool transposed;
    bool matrix;        /* its first row is never a header of numbers */
    bool labelled;      /* its first column labels the rows, even if with numbers */
    bool takes_complex; /* of a matrix: the caller attends to its imaginary part */
} reading;

/* What lies between a row of text and the one above. */
typedef enum divider {
    NO_DIVIDER,
    EMPTY_LINES, /* or comments */
    TEXT_LINES
} divider;

/* A cell of a table. */
typedef struct origin {
    const struct table *from;
    size_t row, column;
} origin;

typedef struct table {
    const char *name;
    size_t trial;       /* from 1, if the source holds several arrays, or a slice for each */
    rc_array values;    /* NaN where a cell is not a number */
    const char **names; /* of the columns, or NULL */
    const char **units; /* likewise */
    const char *noun;   /* for a column, if it stands for something else */
    const char *doubt;  /* why a header gave no names */
    bool transposed;

    /* For an array: its shape. If that has over two axes, `values` is not set. If it is complex,
     * each of its columns is two of `values`. */
    tensor shape;

    /* Row i is row rows_cut + i of the file, or kept[i] if that is not NULL. */
    size_t rows_cut;
    const size_t *kept;

    /* For several files side by side: the table and the column behind each column. */
    const origin *merged;

    /* For text only: where each row of the file starts, and its leading cells that are labels. */
    span text;
    dialect style;
    const char **starts;
    size_t *lines; /* the number of each such line; filled in when one is first needed */
    size_t line_count, labels;
    unsigned char *dividers; /* by row; NULL unless rows are lines */
} table;

/* The table of an array whose first axis runs over the rows. */
table array_table(const table *source, tensor shape);

static inline bool holds_text(const table *from) {
    return from->starts || from->merged;
}

/* The text of a cell; empty unless the table is text. */
span table_cell(const table *from, size_t row, size_t column);

/* Whether a cell holds text that is neither a number nor a mark for a missing one. */
bool is_word(const table *from, size_t row, size_t column);

/* The first column as text, if the table `has_labels` or is seen to have them; otherwise NULL. */
const char **row_labels(const table *from, bool has_labels);

/* A column's name, or its number from 1. */
const char *column_label(const table *from, size_t column);

/* Keeps the rows from `first` up to `end`. */
void cut_rows(table *from, size_t first, size_t end);

/* Keeps the listed rows, which never go back but may repeat. */
void keep_rows(table *from, const size_t *rows, size_t count);

/* The same cell in the table of a single file. The column may be NO_COLUMN. */
origin in_own_file(origin cell);

/* The place of a row among those of its file, from 0. */
size_t file_row(const table *from, size_t row);

/* The line of a row, from 1; 0 unless rows are lines of text. */
size_t row_line(const table *from, size_t row);

/* Such as "run.csv" or "x.npy, trial 2". */
const char *table_name(const table *from);

/* Such as "run.csv, line 12". */
const char *row_place(const table *from, size_t row);

/* Such as "run.csv, line 12, column 3 (x1)". */
const char *cell_place(const table *from, size_t row, size_t column);

/* What SCPI instruments write for a reading that is out of range, or was not taken. */
static inline bool is_overflow(double value) {
    return value == 9.9e37 || value == -9.9e37 || value == 9.91e37;
}

/* Fails with the place of a cell and why it is not a finite number. */
_Noreturn void refuse_cell(const table *from, size_t row, size_t column);

#endif
