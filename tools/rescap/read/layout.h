/* Finding the table in a text file: its dialect, its header and its first row. */
#ifndef COMMAND_READ_LAYOUT_H
#define COMMAND_READ_LAYOUT_H

#include "read/cells.h"

/* What a line holds. */
typedef struct census {
    size_t cells, filled;   /* all cells, and those up to the last that is not empty */
    size_t numbers, words;  /* a missing value is neither */
    size_t before_numbers;  /* the cells in front of the first number */
    size_t whole, counting; /* plain digits, and those of them that are one up on the last */
    size_t last_whole;
    bool indented; /* the first cell is empty */
} census;

typedef struct layout {
    cursor header, units; /* in_line is false if there is none */
    bool is_short;        /* the header has one name too few */
    size_t unnamed;       /* columns that are known to stand in front of its first name */
    cursor body;          /* before the first row */
    census row;           /* a typical one */
    size_t columns;
    size_t fewest_cells; /* that a row may have; some instruments leave off an empty last cell */
} layout;

/* Fills in what `given` leaves open. */
dialect find_dialect(const char *name, span text, dialect given);

/* With `numbered`, a first row such as 0,1,2 above fractions is a header. No columns if the text
 * holds no numbers. */
layout find_layout(span text, dialect style, bool numbered);

/* Whether a line among the rows is a title, a remark or a header, and not a damaged row. */
bool is_text_line(cursor line, const layout *shape);

#endif
