#include "gather/splits.h"

#include <math.h>
#include <string.h>

void mark_trials(const table *from, size_t column, bool *starts) {
    span above = {0};
    for (size_t i = 0; i < from->values.rows; i++) {
        double number = element(&from->values, i, column);
        span label = isnan(number) ? table_cell(from, i, column) : span_of("");
        if (isnan(number) && !span_length(label))
            refuse_cell(from, i, column);
        if (i > 0 && isnan(number))
            starts[i] |= span_length(label) != span_length(above) ||
                         memcmp(label.at, above.at, span_length(label)) != 0;
        else if (i > 0)
            starts[i] |= number != element(&from->values, i - 1, column);
        above = label;
    }
}

void mark_text_lines(const table *from, bool *starts, splits *found) {
    for (size_t i = 1; from->dividers && i < from->values.rows; i++) {
        if (from->dividers[i] != TEXT_LINES || starts[i])
            continue;
        starts[i] = true;
        if (!found->text_lines++)
            found->first_text = row_place(from, i);
    }
}

void mark_empty_rows(const table *from, bool *starts, splits *found) {
    size_t rows = from->dividers ? from->values.rows : 0, count = 0;
    for (size_t i = 1; i < rows; i++)
        count += from->dividers[i] == EMPTY_LINES;
    for (size_t i = 1; count < rows / 4 && i < rows; i++) {
        found->empty_rows += from->dividers[i] && !starts[i];
        starts[i] |= from->dividers[i] != NO_DIVIDER;
    }
}

size_t list_lengths(const bool *starts, size_t rows, size_t *lengths) {
    size_t count = 0;
    for (size_t first = 0, end; first < rows; first = end) {
        const bool *next = memchr(starts + first + 1, true, rows - first - 1);
        end = next ? (size_t)(next - starts) : rows;
        lengths[count++] = end - first;
    }
    return count;
}

void mark_gaps(const table *from, size_t column, bool named, double longest_step, bool *starts,
               splits *found) {
    size_t rows = from->values.rows;
    const char *name = column_label(from, column);
    double *times = read_times(from, column, named);
    if (!times) {
        found->irregular = format("Column %s holds neither numbers nor times such as 2024-03-05 "
                                  "10:00:00, so gaps in time were not looked for.",
                                  name);
        return;
    }
    size_t *lengths = TAKE(size_t, rows);
    size_t *split = TAKE(size_t, rows);
    rc_array stamps = row_major(times, rows, 1);
    rc_sampling sampling;
    if (rc_times_split(&stamps, lengths, list_lengths(starts, rows, lengths), longest_step, split,
                       &sampling))
        fail(BAD_DATA, "%s, column %s: %s, or add --time-column none", from->name, name,
             rc_error_message());
    for (size_t k = 0, row = 0; k + 1 < sampling.trials; k++) {
        row += split[k];
        starts[row] = true;
    }
    if (sampling.irregular && !longest_step)
        found->irregular =
            format("The steps of %s vary from %.3g to %.3g. Rows count as evenly spaced, and only "
                   "a step over %.3g as a gap; --max-step sets that.",
                   name, sampling.usual_low, sampling.usual_high, sampling.longest_step);
    if (sampling.gaps && !found->gaps)
        found->first_gap = row_place(from, sampling.first_gap);
    found->gaps += sampling.gaps;
    found->missing += sampling.missing_rows;
    bool is_the_clock = !found->clock || (found->clock == from && found->clock_column == column);
    if (sampling.trials < rows && is_the_clock)
        found->step = sampling.step;
}
