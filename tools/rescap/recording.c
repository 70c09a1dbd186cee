#include "recording.h"

#include "gather/trials.h"
#include "write/text.h"

#include <math.h>
#include <string.h>

enum {
    FILES_NOTED = 8 /* whose joins get a note */
};

const role input_role = {"input", "input-columns"}, target_role = {"targets", "target-columns"},
           state_role = {"states", "state-columns"};

static void pick_side(const arguments *given, part *one, side which, const role *as, bool last) {
    const table *from = one->tables[which];
    const char *list = one->is_picked[which] ? NULL : get_text(given, as->columns, NULL);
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

static const char channels_hint[] =
    "; if the files are channels of one recording, add --files channels";

static void check_alike(const part *first, const part *one, side which) {
    const table *a = first->tables[which];
    const table *b = one->tables[which];
    selection in_a = first->picked[which];
    selection in_b = one->picked[which];
    if (in_a.count != in_b.count)
        fail(BAD_DATA, "%s gives %s, but %s gives %zu%s", table_name(a),
             counted(in_a.count, "column"), table_name(b), in_b.count,
             a->trial ? "" : channels_hint);
    for (size_t k = 0; a->names && b->names && k < in_a.count; k++)
        if (strcasecmp(a->names[in_a.columns[k]], b->names[in_b.columns[k]]) != 0)
            fail(BAD_DATA, "%s has column %s where %s has %s; list the columns by name%s", a->name,
                 a->names[in_a.columns[k]], b->name, b->names[in_b.columns[k]], channels_hint);
}

/* A cell such as 5 mV or 1,234.5 was meant as a number; a remark or a date was not. */
static bool is_spoilt_number(span cell) {
    const char *text = span_text(cell);
    int end = 0;
    sscanf(text, "%*[0-9]%*[-./:]%*[0-9A-Za-z]%*[-./:]%n", &end);
    return !is_missing(cell) && strchr("0123456789+-.(", *text) && !end;
}

/* Whether some file has no numbers at all for a channel: only missing values, remarks or dates. */
static bool is_blank(const recording *read, side which, size_t channel) {
    for (const part *one = read->parts; one < read->parts + read->part_count; one++) {
        const table *from = one->tables[which];
        size_t column = one->picked[which].columns[channel], row = 0;
        while (row < from->values.rows && isnan(element(&from->values, row, column)))
            row++;
        if (row == from->values.rows && !(is_spoilt_number(table_cell(from, 0, column)) &&
                                          is_spoilt_number(table_cell(from, row - 1, column))))
            return true;
    }
    return false;
}

static bool is_constant(const recording *read, side which, size_t channel) {
    const part *first = read->parts;
    double value = NAN;
    for (const part *one = first; one < first + read->part_count; one++) {
        const rc_array *values = &one->tables[which]->values;
        for (size_t i = 0; i < values->rows; i++) {
            double next = element(values, i, one->picked[which].columns[channel]);
            if (isnan(value))
                value = next;
            else if (next != value && !isnan(next))
                return false;
        }
    }
    return isfinite(value);
}

/* A real series in a complex array has one. */
static bool is_idle_imaginary_part(const recording *read, side which, size_t channel) {
    return read->parts->tables[which]->shape.is_complex &&
           read->parts->picked[which].columns[channel] % 2 && is_constant(read, which, channel);
}

static void note_left_out(recording *read, const table *from, selection left, const char *cause) {
    if (left.count)
        ADD_LINE(read->notes, "Left out %s %s: %s.", counted(left.count, "column"), cause,
                 list_columns(from, left, 16));
}

/* Each test ends at a column's first rows unless it is dead. False, with nothing dropped, if all
 * are. */
static bool drop_channels(recording *read, side which,
                          bool (*is_dead)(const recording *, side, size_t), const char *cause) {
    const table *from = read->parts->tables[which];
    selection all = read->parts->picked[which];
    selection named = {TAKE(size_t, all.count), 0};
    bool *dead = TAKE(bool, all.count);
    for (size_t k = 0; k < all.count; k++)
        if ((dead[k] = is_dead(read, which, k)))
            named.columns[named.count++] = all.columns[k];
    if (named.count == all.count)
        return false;
    note_left_out(read, from, named, cause);
    for (part *one = read->parts; one < read->parts + read->part_count; one++) {
        selection *picked = &one->picked[which];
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
        for (size_t i = 0; from && (holds_text(from) || !may_be_missing) && i < from->values.rows;
             i++)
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
            return in_own_file(
                (origin){from, row, column < picked.count ? picked.columns[column] : NO_COLUMN});
        row -= from ? from->values.rows : 0;
    }
    return (origin){0};
}

/* Evenly spaced columns of one file need no copy. */
static rc_array gather(const recording *read, side which, size_t rows) {
    rc_array view = read->parts->tables[which]->values;
    const size_t *columns = read->parts->picked[which].columns;
    const size_t count = read->parts->picked[which].count;
    size_t step = count > 1 ? columns[1] - columns[0] : 1, spaced = 1;
    while (spaced < count && columns[spaced] - columns[spaced - 1] == step)
        spaced++;
    if (read->part_count == 1 && spaced == count)
        return (rc_array){view.data + (ptrdiff_t)columns[0] * view.column_stride, rows, count,
                          view.row_stride, (ptrdiff_t)step * view.column_stride};
    double *values = take(rows, count, sizeof *values);
    double *to = values;
    for (const part *one = read->parts; one < read->parts + read->part_count; one++)
        for (size_t i = 0; i < one->tables[which]->values.rows; i++)
            for (size_t k = 0; k < count; k++)
                *to++ = element(&one->tables[which]->values, i, one->picked[which].columns[k]);
    return row_major(values, rows, count);
}

const char *recorded_label(const recording *read, side which, size_t column) {
    return column_label(read->parts->tables[which], read->parts->picked[which].columns[column]);
}

/* Whether the first two files hold the same input, as the channels of one recording would. */
static bool repeats_input(const recording *read) {
    const rc_array *all = &read->values[SERIES];
    const table *first = read->parts->tables[SERIES];
    if (!first || read->part_count < 2 || !read->parts->tables[STATES] ||
        read->parts->tables[STATES]->trial ||
        read->parts[1].tables[SERIES]->values.rows != first->values.rows)
        return false;
    for (size_t i = 0, rows = first->values.rows; i < rows; i++)
        if (fabs(element(all, i, 0) - element(all, rows + i, 0)) > 0)
            return false;
    return true;
}

static void describe(const arguments *given, recording *read, const role *const *roles) {
    const part *first = read->parts;
    for (side s = 0; s < SIDES; s++) {
        const table *from = first->tables[s];
        if (!roles[s])
            continue;
        size_t count = first->picked[s].count;
        const char *columns = list_columns(from, first->picked[s], 20);
        if (!from->names && count < from->values.columns)
            columns = format("column%s %s", count > 1 ? "s" : "", columns);
        else if (!from->names)
            columns = from->shape.is_complex ? counted(from->shape.sizes[1], "complex column")
                                             : counted(count, "column");
        bool apart = first->tables[SERIES] != first->tables[STATES];
        note_left_out(read, from, first->counters[s],
                      format("%swith the even steps of a clock or an index",
                             apart ? format("of %s ", from->name) : ""));
        read->about =
            format("%s%s%s: %s%s%s", read->about, *read->about ? "; " : "", roles[s]->files,
                   columns, apart ? " of " : "", apart ? from->name : "");
        size_t sources = 0;
        for (const part *one = first; one < first + read->part_count; one++)
            sources += one->tables[s]->trial <= 1;
        read->name = sources > 1 ? format("%s and %zu more", from->name, sources - 1) : from->name;
        if (from->doubt && (s == STATES || apart))
            ADD_LINE(read->notes, "%s.", from->doubt);
    }
    if (!has(given, "files") && repeats_input(read))
        ADD_LINE(read->notes, "The files have the same input, and are taken as trials%s.",
                 channels_hint);
    const splits *found = &read->trials;
    if (found->gaps)
        ADD_LINE(read->notes, "About %s %s missing in %s in time, %sbefore %s.",
                 counted(found->missing, "row"), found->missing == 1 ? "is" : "are",
                 counted(found->gaps, "gap"), found->gaps > 1 ? "the first " : "",
                 found->first_gap);
    if (found->empty_rows)
        ADD_LINE(read->notes, "The recording is split at empty rows or comments, in %s.",
                 counted(found->empty_rows, "place"));
    if (found->text_lines)
        ADD_LINE(read->notes, "Lines of text start a new trial in %s, %sbefore %s.",
                 counted(found->text_lines, "place"), found->text_lines > 1 ? "the first " : "",
                 found->first_text);
    if (found->irregular)
        ADD_LINE(read->notes, "%s", found->irregular);
}

static size_t count_rows(const recording *read, side which) {
    size_t rows = 0;
    for (const part *one = read->parts; one < read->parts + read->part_count; one++)
        rows += one->tables[which] ? one->tables[which]->values.rows : 0;
    return rows;
}

static void pick_all(const arguments *given, part_list all, const role *const *roles) {
    for (part *one = all.at; one < all.at + all.count; one++)
        find_markers(given, one);
    find_counters(given, all);
    for (part *one = all.at; one < all.at + all.count; one++)
        for (side s = 0; s < SIDES; s++) {
            if (!roles[s])
                continue;
            pick_side(given, one, s, roles[s], s == STATES || !roles[STATES]);
            check_alike(all.at, one, s);
        }
}

static void split_all(const arguments *given, recording *read) {
    size_t most = count_rows(read, SERIES) + count_rows(read, STATES);
    splits found[SIDES] = {{TAKE(size_t, most)}, {TAKE(size_t, most)}};
    const char *later_notes = "";
    for (size_t k = 0; k < read->part_count; k++)
        split_part(given, &read->parts[k], found, k < FILES_NOTED ? &read->notes : &later_notes);
    read->trials = found[STATES];
    read->trials.lengths = found[SERIES].lengths;
    read->state_lengths = found[STATES].lengths;
}

static void drop_dead_channels(const arguments *given, recording *read, const role *const *roles) {
    if (roles[STATES] &&
        !drop_channels(read, STATES, is_blank,
                       read->part_count > 1 ? "with no numbers in some file" : "with no numbers"))
        fail(BAD_DATA, "%s: no column of the states holds numbers",
             read->parts->tables[STATES]->name);
    if (roles[SERIES])
        drop_channels(read, SERIES, is_idle_imaginary_part, "with a constant value");
    /* Where the library subtracts no mean, a constant state stands in for the intercept. */
    if (roles[STATES] && roles[SERIES] &&
        get_choice(given, "definition", RC_DEFINITION_COVARIANCE) == RC_DEFINITION_COVARIANCE)
        drop_channels(read, STATES, is_constant, "with a constant value");
}

recording read_recording(const arguments *given, const role *series, const role *states) {
    const role *roles[SIDES] = {series, states};
    recording read = {.about = "", .notes = ""};
    part_list all = open_parts(given, roles, &read.notes);
    read.parts = all.at;
    read.part_count = all.count;
    pick_all(given, all, roles);
    split_all(given, &read);
    drop_dead_channels(given, &read, roles);
    for (size_t k = 0; k < all.count; k++)
        check_part(&all.at[k], series && states);
    for (side s = 0; s < SIDES; s++)
        if (roles[s])
            read.values[s] = gather(&read, s, count_rows(&read, s));
    describe(given, &read, roles);
    return read;
}
