/* Titles and headers vary without end, but rows of numbers are regular. So lines sampled from all
 * over the file settle the dialect and the shape of a row, and only then is the top read. */
#include "read/layout.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    PROBES = 31,
    GLANCE = 4096, /* bytes of a line that are enough to tell its dialect */
    NAMES_COMPARED = 64
};

static census count_cells(cursor line) {
    census found = {0};
    size_t number;
    span cell;
    for (double value; next_value(&line, &cell, &value);) {
        found.cells++;
        found.filled = span_length(cell) ? found.cells : found.filled;
        found.numbers += !isnan(value);
        found.before_numbers += !found.numbers;
        found.words += isnan(value) && !is_missing(cell);
        found.indented |= found.cells == 1 && !span_length(cell);
        if (parse_count(cell, &number)) {
            found.counting += !found.whole++ || number == found.last_whole + 1;
            found.last_whole = number;
        }
    }
    return found;
}

/* Distinct rows, spread evenly over the text and cut to `longest` bytes. Returns their number. */
static size_t find_probes(span text, dialect style, size_t longest, cursor *probes) {
    size_t count = 0;
    const char *passed = text.at; /* lines that start up to here have been seen */
    for (size_t i = 0; i < PROBES; i++) {
        const char *aim = text.at + (uint64_t)span_length(text) * i / PROBES;
        const char *at = aim;
        while (at > passed && at[-1] != '\n' && at[-1] != '\r')
            at--;
        cursor line = {{at, text.end}, style, false};
        if (i > 0 && at <= passed) {
            passed = aim > passed ? aim : passed;
            continue;
        }
        if (!next_row(&line))
            break;
        passed = aim > line.rest.at ? aim : line.rest.at;
        if (span_length(line.rest) > longest)
            line.rest.end = line.rest.at + longest;
        probes[count++] = line;
    }
    return count;
}

/* Whether the comma of a number cannot be a separator of thousands, as that of 1,234 can. */
static bool proves_decimal_comma(span cell) {
    const char *comma = memchr(cell.at, ',', span_length(cell));
    const char *first = cell.at + (*cell.at == '-');
    return comma && (cell.end - comma != 4 || comma - first > 3 || *first == '0');
}

/* The mark that most numbers have. Sets `*doubt` to one of them if all could mark thousands. */
static char find_mark(span text, char delimiter, span *doubt) {
    cursor probes[PROBES];
    size_t commas = 0, points = 0;
    bool proved = delimiter == ';';
    span example = {0};
    for (size_t i = find_probes(text, (dialect){delimiter, '.'}, GLANCE, probes); i--;) {
        double value;
        for (span cell; next_cell(&probes[i], &cell);) {
            bool comma = parse_number(cell, ',', &value), point = parse_number(cell, '.', &value);
            if (comma && !point) {
                commas++;
                example = cell;
                proved |= proves_decimal_comma(cell);
            }
            points += point && !comma;
        }
    }
    if (commas <= points || (commas == 1 && !proved))
        return '.';
    if (!proved)
        *doubt = example;
    return ',';
}

/* Lines such as 3,14 are two whole numbers, unless one is 3,05 or -0,5. Under a line with no comma,
 * which may be a name or a title, they could be either. */
static bool is_one_decimal_column(const char *name, span text, bool stated) {
    cursor probes[PROBES];
    size_t count = find_probes(text, (dialect){';', ','}, GLANCE, probes), numbers = 0;
    bool proved = stated, named = false;
    for (size_t i = 0; i < count; i++) {
        span cell;
        double value;
        next_value(&probes[i], &cell, &value);
        const char *comma = memchr(cell.at, ',', span_length(cell));
        numbers += !isnan(value);
        if (isnan(value))
            named = !comma;
        else if (comma)
            proved |= span_starts(cell, "-0,") || (cell.end - comma > 2 && comma[1] == '0');
    }
    if (2 * numbers > count && named && !proved)
        fail(BAD_DATA,
             "%s may hold one column with decimal commas or two of whole numbers; add "
             "--decimal-comma or --delimiter comma",
             name);
    return 2 * numbers > count && proved;
}

/* The dialect that yields the most numbers wins, then the one that leaves the fewest words. */
dialect find_dialect(const char *name, span text, dialect given) {
    dialect best = {0};
    span best_doubt = {0};
    double best_score = -INFINITY, best_numbers = 0, best_words = 0;
    for (const char *delimiter = "\t;, "; *delimiter; delimiter++) {
        dialect style = {given.delimiter ? given.delimiter : *delimiter, given.decimal_mark};
        span doubt = {0};
        if (!style.decimal_mark)
            style.decimal_mark = find_mark(text, style.delimiter, &doubt);
        cursor probes[PROBES];
        double numbers = 0, words = 0, split = 0;
        for (size_t i = find_probes(text, style, GLANCE, probes); i--;) {
            census line = count_cells(probes[i]);
            numbers += line.numbers;
            words += line.words;
            split += line.cells > 1;
        }
        double score = numbers ? numbers + 1 / (2 + words) : split - PROBES;
        bool cuts_decimals = style.delimiter == ',' && best.decimal_mark == ',';
        /* Between tabs, a cell such as "20 ms" or "Sample 2" is a number and a word to spaces. */
        bool cuts_cells = style.delimiter == ' ' && best.delimiter == '\t' && best_numbers > 0 &&
                          words >= best_words && numbers - best_numbers <= best_words;
        if (!cuts_cells && (cuts_decimals ? numbers > best_score : score > best_score)) {
            best = style;
            best_numbers = numbers;
            best_words = words;
            best_score = score;
            best_doubt = doubt;
        }
    }
    if (best_doubt.at)
        fail(BAD_DATA,
             "%s: the comma in '%s' may mark decimals or thousands; add --decimal-comma, or save "
             "the file without separators of thousands",
             name, span_text(best_doubt));
    if (best.delimiter == ',' && !given.delimiter &&
        is_one_decimal_column(name, text, given.decimal_mark == ','))
        return (dialect){';', ','};
    return best;
}

static int by_numbers(const void *left, const void *right) {
    const census *a = left;
    const census *b = right;
    if (a->numbers != b->numbers)
        return a->numbers < b->numbers ? -1 : 1;
    return (a->filled > b->filled) - (a->filled < b->filled);
}

/* The median of the sampled rows that hold numbers. */
static census typical_row(span text, dialect style) {
    cursor probes[PROBES];
    census rows[PROBES + 1] = {0};
    size_t count = 0;
    for (size_t i = find_probes(text, style, SIZE_MAX, probes); i--;) {
        rows[count] = count_cells(probes[i]);
        count += rows[count].numbers > 0;
    }
    qsort(rows, count, sizeof *rows, by_numbers);
    return rows[count / 2];
}

/* Names differ from each other, where units and the titles of groups repeat or leave blanks. */
static size_t count_distinct(cursor line) {
    span seen[NAMES_COMPARED], cell;
    size_t count = 0;
    while (count < NAMES_COMPARED && next_cell(&line, &cell)) {
        bool fresh = span_length(cell) > 0;
        for (size_t i = 0; fresh && i < count; i++)
            fresh = span_length(seen[i]) != span_length(cell) ||
                    memcmp(seen[i].at, cell.at, span_length(cell)) != 0;
        if (fresh)
            seen[count++] = cell;
    }
    return count;
}

static bool has_distinct_cells(cursor line) {
    census found = count_cells(line);
    size_t names = found.filled - found.indented;
    return count_distinct(line) == (names < NAMES_COMPARED ? names : NAMES_COMPARED);
}

/* A comment without its mark, and without a label such as "Columns:" if that makes it too long. */
static cursor uncommented(cursor line, census row, span *label) {
    while (line.rest.at < line.rest.end && strchr("#% \t", *line.rest.at))
        line.rest.at++;
    cursor words = {line.rest, {' ', '.'}, true};
    next_cell(&words, label);
    bool labelled = span_length(*label) && label->end[-1] == ':' && words.in_line &&
                    (line.style.delimiter != ' ' || count_cells(line).cells > row.cells);
    if (labelled)
        line.rest.at = words.rest.at;
    return line;
}

/* A header may name settings beyond the columns, whose values end the line of units below it. */
static bool has_settings(cursor header, census row) {
    size_t width = count_cells(header).filled;
    census below = next_row(&header) ? count_cells(header) : (census){0};
    return below.filled == width && below.numbers && below.before_numbers >= row.filled;
}

/* Of a run of lines as wide as a row, the header is the first with the most distinct cells, and the
 * next has its units. The last such comment serves if there is no such line, as numpy.savetxt
 * writes it. */
static layout find_header(span top, dialect style, census row) {
    layout plain = {0}, commented = {0};
    size_t widest = style.delimiter == ' ' || row.cells == 1 ? row.cells : row.cells + 1, best = 0;
    for (cursor line = {top, style, false}; next_line(&line);) {
        bool comment = at_comment(&line);
        span label = span_of("");
        cursor names = comment ? uncommented(line, row, &label) : line;
        census found = count_cells(names);
        bool fits = found.words && found.filled >= row.filled &&
                    (found.filled <= widest || (!found.numbers && has_settings(names, row)));
        if (is_among(label, "|units:|unit:|"))
            commented.units = names;
        else if (fits && comment && found.filled <= row.cells)
            commented.header = names;
        if (!fits || comment) {
            best = 0;
        } else if (count_distinct(names) > best) {
            plain = (layout){.header = names};
            best = count_distinct(names);
        } else if (!plain.units.in_line) {
            plain.units = names;
        }
    }
    return plain.header.in_line ? plain : commented;
}

/* The rows begin with the first whole one, or with damaged ones just above it. */
static cursor find_body(span text, dialect style, census row) {
    cursor line = {text, style, false}, first = {0};
    while (next_row(&line)) {
        census found = count_cells(line);
        bool whole = found.numbers && found.words <= row.words && found.cells >= row.filled;
        bool damaged =
            2 * found.numbers > row.numbers || found.words <= (found.numbers ? row.words : 0);
        if (found.words &&
            found.before_numbers >= row.filled) { /* any numbers lie beyond the columns */
            whole = false;
            damaged = false;
        }
        if (!whole && !damaged)
            first.in_line = false;
        else if (!first.in_line)
            first = line;
        if (whole)
            break;
    }
    return first.in_line ? first : line;
}

/* Channels may be named by number: "u,9,12", or pandas's "0,1,2" and ",0,1". */
static bool names_by_number(census first, census second, census row, bool numbered) {
    if (first.whole < first.numbers)
        return false;
    bool stands_out =
        second.whole < second.numbers
            ? first.indented || (numbered && first.numbers > 2)
            : first.indented && !second.indented && (first.numbers > 1 || !first.last_whole);
    return first.words > row.words || (first.counting == first.numbers && stands_out);
}

/* Below the header, a line that starts with a number is a row, however damaged. */
static cursor first_below(cursor header, cursor body) {
    span cell;
    double value;
    header.rest.end = body.rest.at;
    while (next_row(&header)) {
        cursor line = header;
        if (next_value(&line, &cell, &value) && !isnan(value))
            return (cursor){{header.rest.at, body.rest.end}, body.style, true};
    }
    return body;
}

/* The line above the rows, if it has a word for all columns but one. */
static cursor find_short_header(span text, cursor body, census row) {
    cursor line = {{text.at, body.rest.at}, body.style, false}, last = {0};
    while (next_row(&line))
        last = line;
    last.in_line &= row.filled > 1 && count_cells(last).words + 1 == row.filled;
    return last;
}

/* R's write.table gives its row names no name, and quotes them but not the numbers. */
static bool has_quoted_row_name(cursor row) {
    span cell;
    double value;
    if (!span_starts(row.rest, "\""))
        return false;
    for (next_cell(&row, &cell); next_value(&row, &cell, &value);)
        if (!isnan(value) && cell.at[-1] != '"')
            return true;
    return false;
}

layout find_layout(span text, dialect style, bool numbered) {
    census row = typical_row(text, style);
    if (!row.numbers)
        return (layout){0};
    cursor body = find_body(text, style, row);
    cursor second = body;
    layout shape = find_header((span){text.at, body.rest.at}, style, row);
    if (!shape.header.in_line && next_row(&second) && (numbered || has_distinct_cells(body)) &&
        names_by_number(count_cells(body), count_cells(second), row, numbered)) {
        shape.header = body;
        body = second;
    }
    shape.row = row;
    shape.columns = shape.header.in_line ? count_cells(shape.header).filled : row.filled;
    shape.fewest_cells = shape.columns < row.cells ? shape.columns : row.cells;
    if (shape.header.in_line) {
        body = first_below(shape.header, body);
    } else {
        shape.header = find_short_header(text, body, row);
        shape.is_short = shape.header.in_line;
        shape.unnamed = shape.is_short && has_quoted_row_name(body);
    }
    shape.body = body;
    shape.body.in_line = false;
    return shape;
}

static bool repeats_header(cursor line, cursor header) {
    span a, b;
    while (next_cell(&header, &a))
        if (!next_cell(&line, &b) || span_length(a) != span_length(b) ||
            memcmp(a.at, b.at, span_length(a)) != 0)
            return false;
    return !line.in_line;
}

bool is_text_line(cursor line, const layout *shape) {
    /* Among whole numbers, 0,1,2 may be a row. */
    census row = shape->row;
    if (shape->header.in_line && repeats_header(line, shape->header))
        return count_cells(line).words || row.whole < row.numbers;
    cursor rest = line;
    span first;
    double value;
    next_cell(&rest, &first);
    if (is_missing(first) || scan_number(first, line.style.decimal_mark, &value))
        return false;
    census found = count_cells(line);
    if (row.filled == 1) /* where a single word is a damaged cell */
        return found.filled > 1 || memchr(first.at, ' ', span_length(first));
    if (found.cells >= row.cells && found.words <= row.words)
        return false; /* a labelled row with missing values */
    if (found.filled != row.filled)
        return !found.numbers || found.words > row.words;
    return found.words > row.words && found.words > found.numbers;
}
