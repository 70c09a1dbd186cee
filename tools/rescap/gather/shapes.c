#include "gather/shapes.h"

#include "write/text.h"

enum {
    FEWEST_TRIAL_STEPS = 10, /* a shorter axis is not time */
    MOST_COORDINATES = 3
};

static bool is_deep(const table *of) {
    return of->shape.axes > 2;
}

static tensor shape_of(const table *of) {
    return of->shape.axes ? of->shape : tensor_of(of->values);
}

static tables one_table(table only) {
    tables made = {TAKE(table, 1), 1};
    *made.at = only;
    return made;
}

static tables as_rows(const table *of, const char **notes) {
    if (!is_deep(of))
        return one_table(*of);
    tables made = one_table(array_table(of, of->shape));
    if (of->trial <= 1)
        ADD_LINE(*notes, "Read %s (%s) as %s of %s.", of->name, shape_text(&of->shape),
                 counted(made.at->values.rows, "row"), counted(made.at->shape.sizes[1], "channel"));
    return made;
}

/* `shape` has the trials on its first axis, and time on its second. */
static tables as_trials(const table *of, tensor shape, const char **notes) {
    if (of->trial)
        fail(BAD_DATA, "%s holds trials within trials; pick one of its arrays", of->name);
    /* A table loses its places here, and with them the text of its cells. */
    for (size_t i = 0; holds_text(of) && i < of->values.rows; i++)
        for (size_t j = 0; j < of->values.columns; j++)
            if (is_word(of, i, j))
                refuse_cell(of, i, j);
    tables made = {TAKE(table, shape.sizes[0]), shape.sizes[0]};
    for (size_t k = 0; k < made.count; k++)
        made.at[k] = array_table(&(table){.name = of->name, .trial = k + 1}, slice(shape, k));
    if (is_deep(of))
        ADD_LINE(*notes, "Read %s (%s) as %s of %s and %s.", of->name, shape_text(&of->shape),
                 counted(made.count, "trial"), counted(shape.sizes[1], "row"),
                 counted(made.at->shape.sizes[1], "channel"));
    return made;
}

static _Noreturn void refuse_shapes(const table *series, const table *states, const char *why) {
    tensor a = shape_of(series);
    tensor b = shape_of(states);
    fail(BAD_DATA,
         "%s is %s and %s is %s, %s; save both as trials x time x channels, or both with one row "
         "for each step and a column for each channel",
         series->name, shape_text(&a), states->name, shape_text(&b), why);
}

static void pair_deep(const table *series, const table *states, tables out[2], const char **notes) {
    tensor a = shape_of(series);
    tensor b = shape_of(states);
    bool same_first = a.sizes[0] == b.sizes[0], has_time_second = a.sizes[1] >= FEWEST_TRIAL_STEPS;
    bool same_last = b.axes == 3 && a.sizes[a.axes - 1] == b.sizes[2];
    if (!is_deep(states)) {
        out[0] = same_first ? as_rows(series, notes) : as_trials(series, a, notes);
        out[1] = one_table(*states);
    } else if (same_first && has_time_second && (is_deep(series) || a.sizes[1] == b.sizes[1])) {
        out[0] = as_trials(series, a, notes);
        out[1] = as_trials(states, b, notes);
    } else if (same_first && is_deep(series) && a.sizes[2] > 1 && same_last) {
        /* Channels in the middle, as MATLAB's time x channels x trials. Time is the longer end. */
        if (a.sizes[2] <= MOST_COORDINATES)
            refuse_shapes(series, states, "whose last axis may be trials or coordinates");
        size_t trials = a.sizes[0] < a.sizes[2] ? 0 : 2;
        out[0] = as_trials(series, swap_axes(swap_axes(a, 0, trials), 1, 2), notes);
        out[1] = as_trials(states, swap_axes(swap_axes(b, 0, trials), 1, 2), notes);
    } else if (same_first) {
        bool same_second = a.sizes[1] == b.sizes[1] && a.sizes[1] > 1;
        if (is_deep(series) ? same_second : same_last && b.sizes[2] > MOST_COORDINATES)
            refuse_shapes(series, states, "so an axis may be trials or channels");
        if (!is_deep(series) && a.sizes[0] == b.sizes[1])
            refuse_shapes(series, states, "so either of two axes may be time");
        out[0] = as_rows(series, notes);
        out[1] = as_rows(states, notes);
    } else if (!is_deep(series) &&
               (a.sizes[0] == b.sizes[1] || a.sizes[0] == b.sizes[0] * b.sizes[1])) {
        out[0] = one_table(*series);
        out[1] = as_trials(states, b, notes);
    } else {
        refuse_shapes(series, states, "which do not fit");
    }
}

/* Makes a table for each of the other side's trials, from one that holds them all one below the
 * other, or from an input that is `played_again` in each. */
static tables share_out(const table *whole, tables trials, bool played_again) {
    size_t rows = 0;
    for (size_t k = 0; k < trials.count; k++) {
        rows += trials.at[k].values.rows;
        played_again &= trials.at[k].values.rows == whole->values.rows;
    }
    if (!played_again && rows != whole->values.rows)
        fail(BAD_DATA, "%s has %zu rows, but %s has %zu trials with %zu rows in all", whole->name,
             whole->values.rows, trials.at->name, trials.count, rows);
    tables made = {TAKE(table, trials.count), trials.count};
    for (size_t k = 0, first = 0; k < trials.count; first += trials.at[k++].values.rows) {
        made.at[k] = *whole;
        if (!played_again)
            cut_rows(&made.at[k], first, first + trials.at[k].values.rows);
    }
    return made;
}

void pair_shapes(tables *series, tables *states, const char **notes) {
    if (series->count == 1 && states->count == 1 && (is_deep(series->at) || is_deep(states->at))) {
        tables out[2];
        pair_deep(series->at, states->at, out, notes);
        *series = out[0];
        *states = out[1];
    }
    arrange_alone(series, series->count == 1, notes);
    arrange_alone(states, states->count == 1, notes);
    if (series->count == 1 && states->count > 1)
        *series = share_out(series->at, *states, true);
    else if (series->count > 1 && states->count == 1)
        *states = share_out(states->at, *series, false);
    if (series->count != states->count)
        fail(BAD_DATA, "%s has %zu trials, but %s has %zu", series->at->name, series->count,
             states->at->name, states->count);
}

void arrange_alone(tables *all, bool has_trials, const char **notes) {
    const table *first = all->at;
    if (has_trials && all->count == 1 && is_deep(first) &&
        first->shape.sizes[1] >= FEWEST_TRIAL_STEPS) {
        *all = as_trials(first, first->shape, notes);
        return;
    }
    for (table *one = all->at; one < all->at + all->count; one++)
        if (is_deep(one))
            *one = *as_rows(one, notes).at;
}
