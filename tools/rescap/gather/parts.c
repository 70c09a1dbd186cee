#include "gather/parts.h"

#include "gather/channels.h"
#include "gather/shapes.h"
#include "write/text.h"

#include <string.h>

reading get_reading(const arguments *given) {
    return (reading){
        .style = {(char)get_choice(given, "delimiter", 0),
                  get_flag(given, "decimal-comma") ? ',' : 0},
        .skipped_lines = get_count(given, "skip-lines", 0),
        .short_header = get_choice(given, "unnamed", UNNAMED_UNKNOWN),
        .transposed = get_flag(given, "transpose"),
    };
}

static tables read_tables(const arguments *given, const char *source) {
    return parse_tables(source, read_source(source), get_reading(given));
}

static void keep_chosen_rows(const arguments *given, table *read) {
    const char *range = get_text(given, "rows", "1-");
    const char *dash = strchr(range, '-');
    size_t first = 1;
    size_t last = SIZE_MAX;
    size_t rows = read->values.rows;
    if (!dash || (dash > range && !parse_count((span){range, dash}, &first)) ||
        (dash[1] && !parse_count(span_of(dash + 1), &last)) || first < 1 || first > last)
        fail(BAD_USAGE, "--rows is A-B, A- or -B, with 1 <= A <= B, not '%s'", range);
    if (first > rows)
        fail(BAD_DATA, "--rows %s: %s has only %s", range, table_name(read), counted(rows, "row"));
    cut_rows(read, first - 1, last < rows ? last : rows);
}

/* The tables of each source of an option. */
typedef struct sources {
    tables *at;
    const char **names;
    size_t count;
    bool merged;
} sources;

static sources name_sources(const arguments *given, const char *option_name) {
    sources all = {TAKE(tables, given->count), TAKE(const char *, given->count + 1)};
    while ((all.names[all.count] = nth_text(given, option_name, all.count)))
        all.count++;
    return all;
}

/* A source that both sides name in the same place is read once. */
static void read_sources(const arguments *given, sources *all, const sources *other) {
    for (size_t k = 0; k < all->count; k++) {
        bool shared =
            other && other->count == all->count && !strcmp(other->names[k], all->names[k]);
        all->at[k] = shared ? other->at[k] : read_tables(given, all->names[k]);
    }
}

/* A copy of the one table of each source; none if some source holds trials. */
static tables plain_files(const sources *all) {
    tables files = {TAKE(table, all->count), all->count};
    for (size_t k = 0; k < all->count; k++) {
        if (all->at[k].count > 1 || all->at[k].at->shape.axes > 2)
            return (tables){0};
        files.at[k] = *all->at[k].at;
    }
    return files;
}

static void merge_sources(const arguments *given, sources *all, const char *list,
                          const char **notes) {
    if (all->count < 2)
        return;
    tables files = plain_files(all);
    if (!files.count)
        fail(BAD_DATA, "files that are the channels of one recording must each be a table of two "
                       "dimensions; for trials, add --files trials");
    for (size_t k = 0; k < files.count; k++)
        keep_chosen_rows(given, &files.at[k]);
    table *whole = TAKE(table, 1);
    *whole = merge_channels(files, list, get_text(given, "time-column", NULL), notes);
    if (!has(given, "files"))
        ADD_LINE(*notes,
                 "The %zu files from %s on are taken as the channels of one recording; "
                 "--files says otherwise.",
                 files.count, files.at->name);
    *all->at = (tables){whole, 1};
    all->count = 1;
    all->merged = true;
}

/* Several channels with the same names in each file speak for trials. */
static void check_not_trials(const sources *states) {
    tables files = plain_files(states);
    if (files.count && files.at->names && !must_be_channels(files))
        fail(BAD_USAGE,
             "the files of --states have the same columns; add --files trials if each is a "
             "response to the one input, or --files channels if they were recorded together");
}

static void add_parts(const arguments *given, part_list *all, const tables sides[SIDES],
                      const bool merged[SIDES]) {
    size_t count = sides[sides[SERIES].count ? SERIES : STATES].count;
    if (all->count + count > all->room) {
        all->room = 2 * all->count + count;
        part *larger = TAKE(part, all->room);
        for (size_t k = 0; k < all->count; k++)
            larger[k] = all->at[k];
        all->at = larger;
    }
    bool shared = sides[SERIES].at == sides[STATES].at;
    for (size_t k = 0; k < count; k++) {
        part *one = &all->at[all->count++];
        if (has(given, "rows") && sides[SERIES].count && sides[STATES].count &&
            sides[STATES].at[k].values.rows >= 2 * sides[SERIES].at[k].values.rows &&
            get_number(given, "hold", 0) != 1)
            fail(BAD_USAGE,
                 "--rows cannot cut a series of symbols and its longer trace alike; fold "
                 "them first, with --save-input and --save-states");
        for (side s = 0; s < SIDES; s++) {
            if (s == STATES && shared) {
                one->tables[STATES] = one->tables[SERIES];
                one->taken[STATES] = one->taken[SERIES];
            } else if (sides[s].count) {
                one->tables[s] = TAKE(table, 1);
                *one->tables[s] = sides[s].at[k];
                one->taken[s] = TAKE(bool, one->tables[s]->values.columns);
                one->is_picked[s] = merged[s] && !has(given, "table");
                if (!merged[s])
                    keep_chosen_rows(given, one->tables[s]);
            }
        }
    }
}

static void open_tables(const arguments *given, const role *const *roles, sources *sides,
                        const char **notes) {
    for (side s = 0; s < SIDES; s++)
        if (roles[s] && has(given, roles[s]->files))
            fail(BAD_USAGE, "--%s names a file; to pick columns of %s, use --%s", roles[s]->files,
                 get_text(given, "table", NULL), roles[s]->columns);
    sources all = name_sources(given, "table");
    read_sources(given, &all, NULL);
    tables files = all.count > 1 && roles[STATES] ? plain_files(&all) : (tables){0};
    int usual = files.count && must_be_channels(files) ? FILES_CHANNELS : FILES_TRIALS;
    if (all.count > 1 && get_choice(given, "files", usual) == FILES_CHANNELS)
        merge_sources(given, &all, NULL, notes);
    for (side s = 0; s < SIDES; s++)
        if (roles[s])
            sides[s] = all;
}

static void open_sides(const arguments *given, const role *const *roles, sources *sides,
                       const char **notes) {
    for (side s = 0; s < SIDES; s++) {
        if (roles[s])
            sides[s] = name_sources(given, roles[s]->files);
        if (roles[s] && !sides[s].count)
            fail(BAD_USAGE, "there are no data: give a table, or --%s FILE", roles[s]->files);
    }
    size_t inputs = sides[SERIES].count;
    size_t outputs = sides[STATES].count;
    int usual = inputs == 1 && outputs > 1 ? FILES_CHANNELS : FILES_TRIALS;
    bool channels =
        (inputs > 1 || outputs > 1) && get_choice(given, "files", usual) == FILES_CHANNELS;
    if (!channels && inputs > 1 && outputs && inputs != outputs)
        fail(BAD_USAGE, "%s must be given once for each trial; or add --files channels",
             inputs < outputs ? "the input" : "the states");
    read_sources(given, &sides[SERIES], NULL);
    read_sources(given, &sides[STATES], &sides[SERIES]);
    if (channels && !has(given, "files"))
        check_not_trials(&sides[STATES]);
    for (side s = 0; s < SIDES && channels; s++)
        if (roles[s])
            merge_sources(given, &sides[s], get_text(given, roles[s]->columns, NULL), notes);
}

part_list open_parts(const arguments *given, const role *const roles[SIDES], const char **notes) {
    sources sides[SIDES] = {0};
    (has(given, "table") ? open_tables : open_sides)(given, roles, sides, notes);
    part_list all = {0};
    for (size_t k = 0; k < sides[roles[STATES] ? STATES : SERIES].count; k++) {
        tables pair[SIDES] = {0};
        for (side s = 0; s < SIDES; s++)
            if (roles[s])
                pair[s] = sides[s].at[sides[s].count > 1 ? k : 0];
        if (!roles[SERIES]) {
            arrange_alone(&pair[STATES], false, notes);
        } else if (!roles[STATES] || pair[SERIES].at == pair[STATES].at) {
            arrange_alone(&pair[SERIES], true, notes);
            pair[STATES] = roles[STATES] ? pair[SERIES] : pair[STATES];
        } else {
            pair_shapes(&pair[SERIES], &pair[STATES], notes);
        }
        add_parts(given, &all, pair, (bool[]){sides[SERIES].merged, sides[STATES].merged});
    }
    return all;
}
