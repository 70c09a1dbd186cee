#include "read/edges.h"

#include "os/text.h"
#include "read/layout.h"
#include "read/market.h"

#include <math.h>
#include <string.h>

/* A hash table, which is never more than half full. */
typedef struct nodes {
    size_t *slots, room; /* a slot holds 1 + a node's number, or 0 */
    const char **names;
    size_t count;
} nodes;

static size_t *slot_of(const nodes *listed, const char *name) {
    size_t at = hash_text(0, name) % listed->room;
    while (listed->slots[at] && strcmp(listed->names[listed->slots[at] - 1], name) != 0)
        at = (at + 1) % listed->room;
    return &listed->slots[at];
}

static size_t node_number(nodes *listed, span cell) {
    const char *name = cell_text(cell);
    size_t *slot = slot_of(listed, name);
    if (!*slot) {
        listed->names[listed->count++] = name;
        *slot = listed->count;
    }
    return *slot - 1;
}

static bool is_node(nodes *listed, span cell) {
    return *slot_of(listed, cell_text(cell));
}

static const char sources[] = "|source|src|from|pre|", targets[] = "|target|to|post|";
static const char attributes[] = "|id|key|type|kind|label|name|color|colour|";

enum {
    USUAL_WEIGHT_COLUMN = 2
};

/* An edge as it is written. */
typedef struct edge {
    span first, second, weight;
    double value;
    bool keyed; /* its attributes have names, as in {'weight': 0.5} or weight=0.5 */
} edge;

/* The value that follows the key "weight", which may be written as NumPy's np.float64(0.5). */
static void find_keyed_weight(const char *text, edge *found) {
    for (const char *key = text; (key = find_ignoring_case(key, "weight")); key++) {
        const char *after = key + strlen("weight");
        after += strspn(after, "'\" ");
        if ((key > text && !strchr("'\" ,;", key[-1])) || (*after != ':' && *after != '='))
            continue;
        after += 1 + strspn(after + 1, "'\" ");
        if (!strncmp(after, "np.", 3) && strchr(after, '('))
            after = strchr(after, '(') + 1;
        found->weight = (span){after, after + strcspn(after, "'\" ,;)}")};
        if (!parse_number(found->weight, '.', &found->value))
            found->value = NAN;
    }
}

static edge read_edge(cursor *line, size_t weight_column) {
    edge found = {span_of(""), span_of(""), span_of(""), NAN, false};
    next_cell(line, &found.first);
    next_cell(line, &found.second);
    span cell;
    double value;
    for (size_t j = USUAL_WEIGHT_COLUMN; next_value(line, &cell, &value); j++) {
        bool keyed = isnan(value) && (cell.at[-1] == '{' || span_starts(cell, "{") ||
                                      memchr(cell.at, '=', span_length(cell)));
        if (j == weight_column && keyed) {
            found.keyed = true;
            found.value = 1;
        } else if (j == weight_column) {
            found.weight = cell;
            found.value = value;
        }
        if (found.keyed)
            find_keyed_weight(cell_text((span){cell.at + span_starts(cell, "{"), cell.end}),
                              &found);
    }
    return found;
}

/* Without weights, only its usual words tell a header from an edge. */
static bool is_header(edge line) {
    if (!span_length(line.weight) || line.keyed)
        return is_among(line.first, sources) || is_among(line.first, targets);
    return isnan(line.value) && !is_missing(line.weight) &&
           !scan_number(line.weight, '.', &line.value);
}

/* Returns the column of the weights; NO_COLUMN if the header shows other attributes alone. */
static size_t read_header(const char *name, cursor line, direction way) {
    size_t weight_column = USUAL_WEIGHT_COLUMN;
    span cell;
    for (size_t j = 0; next_cell(&line, &cell); j++) {
        bool from = is_among(cell, sources), to = is_among(cell, targets);
        bool weight = is_among(cell, "|weight|");
        if (j == 0 && ((from && way == TO_FROM) || (to && way == FROM_TO)))
            fail(BAD_DATA, "%s: the first column is '%s', which contradicts --edges", name,
                 span_text(cell));
        if (from || to ? j == USUAL_WEIGHT_COLUMN : weight && j < USUAL_WEIGHT_COLUMN)
            fail(BAD_DATA, "%s: column %zu is '%s', but an edge starts with its two names", name,
                 j + 1, span_text(cell));
        if (weight)
            weight_column = j;
        else if (j == weight_column && is_among(cell, attributes))
            weight_column = NO_COLUMN;
    }
    return weight_column;
}

/* A first edge with a spoilt weight looks like a header, until its names turn up again. */
static void check_not_edge(const char *name, span text, cursor header, nodes *listed) {
    size_t line = line_number(text, header.rest.at);
    span first, second, weight;
    next_cell(&header, &first);
    if (next_cell(&header, &second) && next_cell(&header, &weight) && span_length(weight) &&
        !is_among(weight, "|weight|") && (is_node(listed, first) || is_node(listed, second)))
        fail(BAD_DATA, "%s, line %zu: the weight '%.40s' is not a finite number", name, line,
             span_text(weight));
}

matrix parse_edges(const char *name, span bytes, reading how, direction way) {
    if (is_market(bytes))
        fail(BAD_DATA, "%s is a Matrix Market file, not an edge list; leave out --edges", name);
    span text = plain_text(name, bytes);
    span body = skip_lines(text, how.skipped_lines);
    cursor line = {body, find_dialect(name, body, how.style), false};
    size_t most = 0, count = 0;
    for (cursor ahead = line; next_row(&ahead);)
        most += 2;
    entry *entries = TAKE(entry, most);
    nodes *listed = TAKE(nodes, 1);
    listed->names = TAKE(const char *, most);
    listed->room = 2 * most + 1;
    listed->slots = TAKE(size_t, listed->room);

    bool weighted = false;
    cursor header = {0};
    size_t weight_column = USUAL_WEIGHT_COLUMN;
    while (next_row(&line)) {
        cursor start = line;
        edge one = read_edge(&line, weight_column);
        bool begun = count > 0 || header.in_line, has_weight = one.keyed || span_length(one.weight);
        if (!begun && !span_length(one.second) && !has_weight)
            continue; /* a title */
        if (!begun && is_header(one)) {
            header = start;
            weight_column = read_header(name, header, way);
            continue;
        }
        if (count == 0)
            weighted = has_weight;
        const char *cause = NULL;
        if (!span_length(one.first) || !span_length(one.second))
            cause = "an edge needs two names";
        else if (weighted && !isfinite(one.value))
            cause = format("the weight '%.40s' is not a finite number", span_text(one.weight));
        else if (!weighted && has_weight)
            cause = "this edge has a weight, but the first has none";
        if (cause)
            fail(BAD_DATA, "%s, line %zu: %s", name, line_number(text, start.rest.at), cause);
        size_t a = node_number(listed, one.first);
        size_t b = node_number(listed, one.second);
        if (way != TO_FROM)
            entries[count++] = (entry){b, a, weighted ? one.value : 1};
        if (way == TO_FROM || (way == BOTH_WAYS && a != b))
            entries[count++] = (entry){a, b, weighted ? one.value : 1};
    }
    if (!count)
        fail(BAD_DATA, "%s holds no edges", name);
    if (header.in_line)
        check_not_edge(name, text, header, listed);
    matrix result = from_entries(entries, count, listed->count, listed->count);
    result.names = listed->names;
    return result;
}
