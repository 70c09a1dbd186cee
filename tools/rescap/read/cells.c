#include "read/cells.h"

#include <math.h>
#include <string.h>

enum {
    LONGEST_GROUP = 1000 /* bytes in braces */
};

span plain_text(const char *name, span bytes) {
    if (memchr(bytes.at, 0, span_length(bytes)))
        fail(BAD_DATA, "%s is binary, or text in UTF-16; save it as plain text or CSV in UTF-8",
             name);
    bytes.at += span_starts(bytes, "\ufeff") ? 3 : 0;
    return bytes;
}

static bool ends_line(const char *at, const char *end) {
    return at == end || *at == '\n' || *at == '\r';
}

static bool is_blank(char letter) {
    return letter == ' ' || letter == '\t';
}

static const char *skip_padding(const cursor *reader, const char *at) {
    char delimiter = reader->style.delimiter;
    while (at < reader->rest.end && is_blank(*at) && (*at != delimiter || delimiter == ' '))
        at++;
    return at;
}

/* Among spaces, a unit in brackets stays with its name: "Time (s)". */
static bool ends_cell(const cursor *reader, const char *at) {
    if (ends_line(at, reader->rest.end))
        return true;
    if (reader->style.delimiter != ' ')
        return *at == reader->style.delimiter;
    return is_blank(*at) && !(at + 1 < reader->rest.end && (at[1] == '(' || at[1] == '['));
}

/* Moves past the padding and the delimiter at `at`; false if the cell goes on there instead. */
static bool close_cell(cursor *reader, const char *at) {
    const char *next = skip_padding(reader, at);
    bool spaced = reader->style.delimiter == ' ';
    if (!ends_cell(reader, spaced ? at : next))
        return false;
    reader->in_line = !ends_line(next, reader->rest.end);
    reader->rest.at = next + (reader->in_line && !spaced);
    if (!reader->in_line && next < reader->rest.end)
        reader->rest.at += span_starts(reader->rest, "\r\n") ? 2 : 1;
    return true;
}

static const char *closing_quote(const char *at, const char *end) {
    while ((at = memchr(at, '"', (size_t)(end - at))) && at + 1 < end && at[1] == '"')
        at += 2;
    return at;
}

/* The brace that closes the one at `at` within its line, or NULL. */
static const char *closing_brace(const char *at, const char *end) {
    end = end - at > LONGEST_GROUP ? at + LONGEST_GROUP : end;
    for (int depth = 0; !ends_line(at, end); at++) {
        depth += (*at == '{') - (*at == '}');
        if (!depth)
            return at;
    }
    return NULL;
}

bool next_cell(cursor *reader, span *cell) {
    if (!reader->in_line)
        return false;
    const char *start = skip_padding(reader, reader->rest.at);
    const char *end = reader->rest.end;
    const char *stop = start == end    ? NULL
                       : *start == '"' ? closing_quote(start + 1, end)
                       : *start == '{' ? closing_brace(start, end)
                                       : NULL;
    if (stop && close_cell(reader, stop + 1)) {
        start++;
    } else {
        for (stop = start; !ends_cell(reader, stop); stop++) {
            const char *group_end = *stop == '{' ? closing_brace(stop, end) : NULL;
            stop = group_end ? group_end : stop;
        }
        close_cell(reader, stop);
    }
    while (start < stop && is_blank(*start))
        start++;
    while (start < stop && is_blank(stop[-1]))
        stop--;
    *cell = (span){start, stop};
    return true;
}

/* Flattened, as nearly all the time of reading a table is spent here. */
__attribute__((flatten)) bool next_value(cursor *reader, span *cell, double *value) {
    if (!reader->in_line)
        return false;
    dialect style = reader->style;
    cell->at = skip_padding(reader, reader->rest.at);
    cell->end = scan_number((span){cell->at, reader->rest.end}, style.decimal_mark, value);
    if (cell->end && style.decimal_mark != style.delimiter && close_cell(reader, cell->end))
        return true;
    next_cell(reader, cell);
    if (!parse_number(*cell, style.decimal_mark, value))
        *value = NAN;
    return true;
}

bool next_line(cursor *reader) {
    for (span cell; next_cell(reader, &cell);)
        continue;
    return reader->in_line = reader->rest.at < reader->rest.end;
}

span skip_lines(span text, size_t count) {
    cursor reader = {text, {'\n', '.'}, false};
    while (next_line(&reader) && count--)
        continue;
    return reader.rest;
}

bool at_comment(const cursor *reader) {
    span line = {skip_padding(reader, reader->rest.at), reader->rest.end};
    /* A spreadsheet's #N/A, #DIV/0! and #VALUE! are cells. */
    bool error = span_starts(line, "#N/A") || span_starts(line, "#DIV/") ||
                 span_starts(line, "#VALUE!") || span_starts(line, "#REF!") ||
                 span_starts(line, "#NUM!") || span_starts(line, "#NAME?");
    return span_starts(line, "%") || (span_starts(line, "#") && !error);
}

bool next_row(cursor *reader) {
    while (next_line(reader)) {
        cursor ahead = *reader;
        if (at_comment(reader)) {
            while (!ends_line(reader->rest.at, reader->rest.end))
                reader->rest.at++;
            continue;
        }
        /* A lone "" is how a table of one column writes a missing value. */
        if (span_starts(ahead.rest, "\"\"") && ends_line(ahead.rest.at + 2, ahead.rest.end))
            return true;
        for (span cell; next_cell(&ahead, &cell);)
            if (span_length(cell))
                return true;
    }
    return false;
}

char *cell_text(span cell) {
    char *text = span_text(cell);
    char *to = text;
    for (const char *from = text; *from; from += from[0] == '"' && from[1] == '"' ? 2 : 1)
        *to++ = *from;
    *to = '\0';
    return text;
}

bool is_among(span cell, const char *words) {
    for (const char *word = words + 1; *word; word = strchr(word, '|') + 1)
        if (strcspn(word, "|") == span_length(cell) &&
            !strncasecmp(word, cell.at, span_length(cell)))
            return true;
    return false;
}

bool is_missing(span cell) {
    return is_among(cell, "||nan|-nan|na|n/a|#n/a|null|none|inf|-inf|+inf|infinity|-infinity|");
}

size_t line_number(span text, const char *at) {
    size_t line = 1;
    for (const char *letter = text.at; letter < at; letter++)
        line += *letter == '\n' || (*letter == '\r' && !span_starts((span){letter, at}, "\r\n"));
    return line;
}
