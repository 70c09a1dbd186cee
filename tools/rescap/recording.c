#include "recording.h"

#include "write/text.h"

#include <math.h>
#include <string.h>

const role input_role = {"input", "input-columns"}, target_role = {"targets", "target-columns"},
           state_role = {"states", "state-columns"};

/* In a table that holds both sides, the two point to the same place. */
typedef struct part {
    const table *tables[SIDES];
    bool *taken[SIDES];
    selection picked[SIDES];
    selection counters[SIDES]; /* columns that rise in even steps, and have no other use */
} part;

reading get_reading(const arguments *given) {
    return (reading){
        .style = {"\0,;\t |"[1 + get_choice(given, "delimiter", -1)],
                  get_flag(given, "decimal-comma") ? ',' : 0},
        .skipped_lines = get_count(given, "skip-lines", 0),
        .transposed = get_flag(given, "transpose"),
    };
}

static void keep_chosen_rows(const arguments *given, table *read) {
    const char *range = get_text(given, "rows", "1-"), *dash = strchr(range, '-');
    size_t first = 1, last = SIZE_MAX, rows = read->values.rows;
    if (!dash || (dash > range && !parse_count((span){range, dash}, &first)) ||
        (dash[1] && !parse_count(span_of(dash + 1), &last)) || first < 1 || first > last)
        fail(BAD_USAGE, "--rows is A-B, A- or -B, with 1 <= A <= B, not '%s'", range);
    if (first > rows)
        fail(BAD_DATA, "--rows %s: %s has only %s", range, read->name, counted(rows, "row"));
    cut_rows(read, first - 1, last < rows ? last : rows);
}

static void open_side(const arguments *given, part *one, side which, const char *source) {
    if (which == STATES && one->tables[SERIES] && !strcmp(source, one->tables[SERIES]->name)) {
        one->tables[STATES] = one->tables[SERIES];
        one->taken[STATES] = one->taken[SERIES];
        return;
    }
    table *read = TAKE(table, 1);
    *read = read_table(source, get_reading(given));
    keep_chosen_rows(given, read);
    one->tables[which] = read;
    one->taken[which] = TAKE(bool, read->values.columns);
    const table *other = one->tables[!which];
    if (other && other->values.rows != read->values.rows)
        fail(BAD_DATA, "%s has %zu rows, but %s has %zu%s", other->name, other->values.rows, source,
             read->values.rows,
             read->values.columns == other->values.rows ||
                     other->values.columns == read->values.rows
                 ? "; rows must be time, so try --transpose"
                 : "");
}

static void open_parts(const arguments *given, recording *read, const role *const *roles) {
    for (side s = 0; s < SIDES && has(given, "table"); s++)
        if (roles[s] && has(given, roles[s]->files))
            fail(BAD_USAGE, "--%s names a file; to pick columns of %s, use --%s", roles[s]->files,
                 get_text(given, "table", NULL), roles[s]->columns);
    read->parts = TAKE(part, given->count);
    for (size_t k = 0;; k++) {
        const char *whole = nth_text(given, "table", k), *sources[SIDES] = {whole, whole};
        for (side s = 0; s < SIDES && !has(given, "table"); s++)
            sources[s] = roles[s] ? nth_text(given, roles[s]->files, k) : NULL;
        if (k > 0 && !sources[SERIES] && !sources[STATES])
            return;
        for (side s = 0; s < SIDES; s++)
            if (roles[s] && !sources[s])
                fail(BAD_USAGE,
                     k ? "--%s must be given once for each trial"
                       : "there are no data: give a table, or --%s FILE",
                     roles[s]->files);
        for (side s = 0; s < SIDES; s++)
            if (roles[s])
                open_side(given, &read->parts[k], s, sources[s]);
        read->part_count++;
    }
}

/* A column of times or trials, and the table that holds it; NULL if there is none. */
typedef struct marker {
    const table *from;
    size_t column;
} marker;

static bool is_turned_off(const arguments *given, const char *name) {
    return !strcmp(get_text(given, name, ""), "none");
}

/* It is looked for beside the states first. */
static marker find_marker(const arguments *given, part *one, const char *name,
                          size_t (*usual)(const table *)) {
    const char *wanted = get_text(given, name, NULL);
    marker found = {0};
    for (side s = SIDES; s-- > 0 && !is_turned_off(given, name);) {
        const table *from = one->tables[s], *other = one->tables[!s];
        if (!from || (wanted && !from->names && other && other->names))
            continue;
        size_t column = usual(from);
        if (wanted && !found.from) {
            selection picked = pick_columns(from, wanted, NULL);
            if (picked.count != 1)
                fail(BAD_USAGE, "--%s must pick one column, not %zu", name, picked.count);
            column = picked.columns[0];
        } else if (wanted) {
            column = name_column(from, wanted);
        }
        if (column != NO_COLUMN)
            one->taken[s][column] = true;
        if (column != NO_COLUMN && !found.from)
            found = (marker){from, column};
    }
    return found;
}

/* Keeps clocks and row numbers from all but a pick by name or number. An array that holds one side
 * alone was made for the purpose, and has none. */
static void find_counters(part *one, side which) {
    const table *from = one->tables[which];
    if (!from || from->values.columns < 2 || (!from->starts && from != one->tables[!which]))
        return;
    selection *found = &one->counters[which];
    found->columns = TAKE(size_t, from->values.columns);
    for (size_t j = 0; j < from->values.columns; j++)
        if (!one->taken[which][j] && counts_steps(from, j))
            one->taken[which][found->columns[found->count++] = j] = true;
}

static double longest_step(const arguments *given) {
    double step = get_number(given, "max-step", 0);
    if (has(given, "max-step") && step <= 0)
        fail(BAD_USAGE, "--max-step must be positive");
    return step;
}

/* Each clock is searched for gaps, unless the options speak of one. Only where there is no clock
 * does an empty row stand for a gap. */
static void split_part(const arguments *given, const part *one, marker trial, marker time,
                       pieces *found) {
    size_t rows = one->tables[one->tables[SERIES] ? SERIES : STATES]->values.rows;
    bool *starts = TAKE(bool, rows);
    if (trial.from)
        mark_trials(trial.from, trial.column, starts);
    bool timed = time.from, is_stated = has(given, "time-column") || has(given, "max-step");
    if (timed)
        mark_gaps(time.from, time.column, has(given, "time-column"), longest_step(given), starts,
                  found);
    for (side s = 0; s < SIDES; s++)
        for (size_t k = 0; k < one->counters[s].count && !(timed && is_stated); k++) {
            mark_gaps(one->tables[s], one->counters[s].columns[k], false, longest_step(given),
                      starts, found);
            timed = true;
        }
    for (side s = 0; s < SIDES && !timed && !is_turned_off(given, "time-column"); s++)
        if (one->tables[s])
            mark_empty_rows(one->tables[s], starts, found);
    starts[0] = true;
    for (size_t i = 0; i < rows; i++) {
        found->count += starts[i];
        found->lengths[found->count - 1]++;
    }
}

static void pick_side(const arguments *given, part *one, side which, const role *as, bool last) {
    const table *from = one->tables[which];
    const char *list = get_text(given, as->columns, NULL);
    if (!list && !last && from == one->tables[STATES])
        fail(BAD_USAGE, "add --%s; %s has %s", as->columns, from->name,
             list_columns(from, pick_columns(from, NULL, NULL), 40));
    selection picked = pick_columns(from, list, one->taken[which]);
    selection excluded = {0};
    if (last && has(given, "exclude"))
        excluded = pick_columns(from, get_text(given, "exclude", NULL), NULL);
    for (side s = 0; s < SIDES; s++)
        if (one->tables[s] == from) {
            remove_columns(from, &one->counters[s], picked);
            remove_columns(from, &one->counters[s], excluded);
        }
    remove_columns(from, &picked, excluded);
    if (!picked.count)
        fail(BAD_DATA, "%s has no columns left for the %s", from->name, as->files);
    for (size_t k = 0; k < picked.count; k++)
        one->taken[which][picked.columns[k]] = true;
    one->picked[which] = picked;
}

static void check_alike(const part *first, const part *one, side which) {
    const table *a = first->tables[which], *b = one->tables[which];
    selection in_a = first->picked[which], in_b = one->picked[which];
    if (in_a.count != in_b.count)
        fail(BAD_DATA, "%s gives %s, but %s gives %zu", a->name, counted(in_a.count, "column"),
             b->name, in_b.count);
    for (size_t k = 0; a->names && b->names && k < in_a.count; k++)
        if (strcasecmp(a->names[in_a.columns[k]], b->names[in_b.columns[k]]) != 0)
            fail(BAD_DATA, "%s has column %s where %s has %s; list the columns by name", a->name,
                 a->names[in_a.columns[k]], b->name, b->names[in_b.columns[k]]);
}

/* A cell such as 5 mV or 1,234.5 was meant as a number; a remark or a date was not. */
static bool is_spoilt_number(span cell) {
    const char *text = span_text(cell);
    int end = 0;
    sscanf(text, "%*[0-9]%*[-./:]%*[0-9A-Za-z]%*[-./:]%n", &end);
    return !is_missing(cell) && strchr("0123456789+-.(", *text) && !end;
}

/* Whether some file has no numbers at all for a state: only missing values, remarks or dates. */
static bool is_blank(const recording *read, size_t state) {
    for (const part *one = read->parts; one < read->parts + read->part_count; one++) {
        const table *from = one->tables[STATES];
        size_t column = one->picked[STATES].columns[state], row = 0;
        while (row < from->values.rows && isnan(element(&from->values, row, column)))
            row++;
        if (row == from->values.rows && !(is_spoilt_number(table_cell(from, 0, column)) &&
                                          is_spoilt_number(table_cell(from, row - 1, column))))
            return true;
    }
    return false;
}

static bool is_constant(const recording *read, size_t state) {
    const part *first = read->parts;
    double value = element(&first->tables[STATES]->values, 0, first->picked[STATES].columns[state]);
    for (const part *one = first; one < first + read->part_count; one++) {
        const rc_array *values = &one->tables[STATES]->values;
        for (size_t i = 0; i < values->rows; i++)
            if (element(values, i, one->picked[STATES].columns[state]) != value)
                return false;
    }
    return isfinite(value);
}

static void note_left_out(recording *read, const table *from, selection left, const char *cause) {
    if (left.count)
        ADD_LINE(read->notes, "Left out %s %s: %s.", counted(left.count, "column"), cause,
                 list_columns(from, left, 16));
}

/* Both tests end at a column's first rows unless it is dead. False, with nothing dropped, if all
 * are. */
static bool drop_states(recording *read, bool (*is_dead)(const recording *, size_t),
                        const char *cause) {
    const table *from = read->parts->tables[STATES];
    selection all = read->parts->picked[STATES], named = {TAKE(size_t, all.count), 0};
    bool *dead = TAKE(bool, all.count);
    for (size_t k = 0; k < all.count; k++)
        if ((dead[k] = is_dead(read, k)))
            named.columns[named.count++] = all.columns[k];
    if (named.count == all.count)
        return false;
    note_left_out(read, from, named, cause);
    for (part *one = read->parts; one < read->parts + read->part_count; one++) {
        selection *picked = &one->picked[STATES];
        picked->count = 0;
        for (size_t k = 0; k < all.count; k++)
            if (!dead[k])
                picked->columns[picked->count++] = picked->columns[k];
    }
    return true;
}

static void check_part(const part *one, bool may_be_missing) {
    for (side s = 0; s < SIDES; s++) {
        const table *from = one->tables[s];
        for (size_t i = 0; from && (from->starts || !may_be_missing) && i < from->values.rows; i++)
            for (size_t k = 0; k < one->picked[s].count; k++) {
                size_t column = one->picked[s].columns[k];
                double value = element(&from->values, i, column);
                if ((!isfinite(value) || is_overflow(value)) &&
                    (!may_be_missing || is_word(from, i, column)))
                    refuse_cell(from, i, column);
            }
    }
}

origin find_origin(const recording *read, side which, size_t row, size_t column) {
    for (const part *one = read->parts; one < read->parts + read->part_count; one++) {
        const table *from = one->tables[which];
        selection picked = one->picked[which];
        if (from && row < from->values.rows)
            return (origin){from, row, column < picked.count ? picked.columns[column] : NO_COLUMN};
        row -= from ? from->values.rows : 0;
    }
    return (origin){0};
}

/* Evenly spaced columns of one file need no copy. */
static rc_array gather(const recording *read, side which, size_t rows) {
    rc_array view = read->parts->tables[which]->values;
    const size_t *columns = read->parts->picked[which].columns,
                 count = read->parts->picked[which].count;
    size_t step = count > 1 ? columns[1] - columns[0] : 1, spaced = 1;
    while (spaced < count && columns[spaced] - columns[spaced - 1] == step)
        spaced++;
    if (read->part_count == 1 && spaced == count)
        return (rc_array){view.data + (ptrdiff_t)columns[0] * view.column_stride, rows, count,
                          view.row_stride, (ptrdiff_t)step * view.column_stride};
    double *values = take(rows, count, sizeof *values), *to = values;
    for (const part *one = read->parts; one < read->parts + read->part_count; one++)
        for (size_t i = 0; i < one->tables[which]->values.rows; i++)
            for (size_t k = 0; k < count; k++)
                *to++ = element(&one->tables[which]->values, i, one->picked[which].columns[k]);
    return row_major(values, rows, count);
}

const char *recorded_label(const recording *read, side which, size_t column) {
    return column_label(read->parts->tables[which], read->parts->picked[which].columns[column]);
}

static void describe(recording *read, const role *const *roles) {
    const part *first = read->parts;
    for (side s = 0; s < SIDES; s++) {
        const table *from = first->tables[s];
        if (!roles[s])
            continue;
        size_t count = first->picked[s].count;
        const char *columns = list_columns(from, first->picked[s], 20);
        if (!from->names)
            columns = count == from->values.columns
                          ? counted(count, "column")
                          : format("column%s %s", count > 1 ? "s" : "", columns);
        note_left_out(read, from, first->counters[s], "with the even steps of a clock or an index");
        bool apart = first->tables[SERIES] != first->tables[STATES];
        read->about =
            format("%s%s%s: %s%s%s", read->about, *read->about ? "; " : "", roles[s]->files,
                   columns, apart ? " of " : "", apart ? from->name : "");
        read->name = read->part_count > 1
                         ? format("%s and %zu more", from->name, read->part_count - 1)
                         : from->name;
    }
    const pieces *found = &read->trials;
    if (found->gaps)
        ADD_LINE(read->notes, "About %s %s missing in %s in time, %sbefore %s.",
                 counted(found->missing, "row"), found->missing == 1 ? "is" : "are",
                 counted(found->gaps, "gap"), found->gaps > 1 ? "the first " : "",
                 found->first_gap);
    if (found->empty_rows)
        ADD_LINE(read->notes, "The recording is split at empty rows or comments, in %s.",
                 counted(found->empty_rows, "place"));
    if (found->irregular)
        ADD_LINE(read->notes, "%s", found->irregular);
}

recording read_recording(const arguments *given, const role *series, const role *states) {
    const role *roles[SIDES] = {series, states};
    recording read = {.about = "", .notes = ""};
    open_parts(given, &read, roles);
    part *end = read.parts + read.part_count;
    size_t rows = 0;
    for (part *one = read.parts; one < end; one++)
        rows += one->tables[series ? SERIES : STATES]->values.rows;
    read.trials.lengths = TAKE(size_t, rows);
    for (part *one = read.parts; one < end; one++) {
        marker trial = find_marker(given, one, "trial-column", usual_trial_column);
        marker time = find_marker(given, one, "time-column", usual_time_column);
        for (side s = 0; s < SIDES && !is_turned_off(given, "time-column"); s++)
            find_counters(one, s);
        for (side s = 0; s < SIDES; s++) {
            if (!roles[s])
                continue;
            pick_side(given, one, s, roles[s], s == STATES || !states);
            check_alike(read.parts, one, s);
        }
        split_part(given, one, trial, time, &read.trials);
    }
    if (states &&
        !drop_states(&read, is_blank,
                     read.part_count > 1 ? "with no numbers in some file" : "with no numbers"))
        fail(BAD_DATA, "%s: no column of the states holds numbers",
             read.parts->tables[STATES]->name);
    /* Where the library subtracts no mean, a constant state stands in for the intercept. */
    if (states && series && get_choice(given, "definition", 0) == RC_DEFINITION_COVARIANCE)
        drop_states(&read, is_constant, "with a constant value");
    for (part *one = read.parts; one < end; one++)
        check_part(one, series && states);
    for (side s = 0; s < SIDES; s++)
        if (roles[s])
            read.values[s] = gather(&read, s, rows);
    describe(&read, roles);
    return read;
}
