/* Splitting delimited text into lines and cells. Quotes follow RFC 4180, and braces group as they
 * do; a space as the delimiter stands for any run of spaces and tabs; a line ends in LF, CRLF or
 * CR. */
#ifndef COMMAND_READ_CELLS_H
#define COMMAND_READ_CELLS_H

#include "read/number.h"

typedef struct dialect {
    char delimiter, decimal_mark; /* 0: not yet known */
} dialect;

typedef struct cursor {
    span rest;
    dialect style;
    bool in_line; /* the current line has another cell */
} cursor;

/* The text after any byte-order mark. Its bytes are not decoded; a zero among them is refused. */
span plain_text(const char *name, span bytes);

/* Moves to the next line, past any cells that were not read. False at the end of the text. */
bool next_line(cursor *reader);

span skip_lines(span text, size_t count);

/* At the start of a line: whether it opens with # or %. */
bool at_comment(const cursor *reader);

/* As next_line, but passes over comments and lines whose cells are all empty. */
bool next_row(cursor *reader);

/* The next cell of this line, without its padding and quotes. False if there is none. */
bool next_cell(cursor *reader, span *cell);

/* As next_cell, and its value; NaN if it is not a number. */
bool next_value(cursor *reader, span *cell, double *value);

/* A cell as terminated text, with doubled quotes undone. */
char *cell_text(span cell);

/* Whether a cell is one of the words, such as "|from|source|", in any case. */
bool is_among(span cell, const char *words);

/* Whether a cell says that there is no value: empty, NaN, NA, inf and the like. */
bool is_missing(span cell);

/* The number, from 1, of the line of `text` that holds `at`. */
size_t line_number(span text, const char *at);

#endif
