#include "write/channels.h"

#include "os/text.h"
#include "write/json.h"
#include "write/svg.h"

#include <math.h>
#include <string.h>

enum {
    CHANNELS_LISTED = 40,
    WORTHS = RC_WORTH_BEST_ERROR + 1
};

static const char *const keys[WORTHS] = {
    [RC_WORTH_ALONE] = "alone", [RC_WORTH_ALONE_ERROR] = "alone_error",
    [RC_WORTH_LOST] = "lost",   [RC_WORTH_LOST_ERROR] = "lost_error",
    [RC_WORTH_BEST] = "best",   [RC_WORTH_BEST_ERROR] = "best_error"};

typedef struct ratings {
    const double *lists[WORTHS];
    const size_t *order;
    size_t count, chosen;
    const char **names;
    size_t *places; /* of each channel in the order; `count` if it has none */
} ratings;

static ratings get_ratings(const job_run *work) {
    ratings all = {.order = rc_capacity_best_channels(work->capacity, NULL)};
    for (rc_worth which = RC_WORTH_ALONE; which <= RC_WORTH_BEST_ERROR; which++)
        all.lists[which] = rc_capacity_worth(work->capacity, which,
                                             which < RC_WORTH_BEST ? &all.count : &all.chosen);
    all.names = TAKE(const char *, all.count);
    all.places = TAKE(size_t, all.count);
    for (size_t c = 0; c < all.count; c++) {
        all.names[c] = work->system ? format("%zu", c + 1) : recorded_label(&work->data, STATES, c);
        all.places[c] = all.count;
    }
    for (size_t k = 0; k < all.chosen; k++)
        all.places[all.order[k]] = k;
    return all;
}

/* For the best channels: the capacity of this one with all that were chosen before it. */
static double worth_of(const ratings *all, size_t channel, size_t which) {
    size_t place = all->places[channel];
    return which < RC_WORTH_BEST ? all->lists[which][channel]
           : place < all->chosen ? all->lists[which][place]
                                 : NAN;
}

static const char *worth_text(const ratings *all, size_t channel, rc_worth which) {
    return with_error(worth_of(all, channel, which), worth_of(all, channel, which + 1));
}

void report_channels(FILE *file, const job_run *work) {
    ratings all = get_ratings(work);
    size_t listed = 0;
    if (!all.count)
        return;
    fputc('\n', file);
    put_row(file, "Channel", "Alone", "Lost without it", "With those above it");
    for (; listed < all.chosen && listed < CHANNELS_LISTED; listed++) {
        size_t c = all.order[listed];
        put_row(file, all.names[c], worth_text(&all, c, RC_WORTH_ALONE),
                worth_text(&all, c, RC_WORTH_LOST), worth_text(&all, c, RC_WORTH_BEST));
    }
    if (listed < all.count)
        fprintf(file, "  %s %zu%s, which --csv and --json list\n", listed ? "and" : "all",
                all.count - listed, listed ? " more" : "");
}

void put_channels_json(FILE *file, const job_run *work) {
    ratings all = get_ratings(work);
    if (!all.count)
        return;
    fputs(",\n  \"channels\": [", file);
    for (size_t c = 0; c < all.count; c++) {
        put_text_field(file, c ? ",\n    {" : "\n    {", "name", all.names[c]);
        for (size_t which = 0; which < RC_WORTH_BEST; which++)
            put_field(file, ", ", keys[which], all.lists[which][c]);
        fputc('}', file);
    }
    fputs("\n  ],\n  \"best\": [", file);
    for (size_t k = 0; k < all.chosen; k++) {
        put_text_field(file, k ? ",\n    {" : "\n    {", "name", all.names[all.order[k]]);
        put_field(file, ", ", "channel", (double)all.order[k]);
        put_field(file, ", ", "total", all.lists[RC_WORTH_BEST][k]);
        put_field(file, ", ", "error", all.lists[RC_WORTH_BEST_ERROR][k]);
        fputc('}', file);
    }
    fputs("\n  ]", file);
}

void write_channels_csv(FILE *file, const job_run *work) {
    ratings all = get_ratings(work);
    fputs("channel,order", file);
    for (size_t which = 0; which < WORTHS; which++)
        fprintf(file, ",%s", keys[which]);
    for (size_t c = 0; c < all.count; c++) {
        fputc('\n', file);
        put_csv_text(file, all.names[c]);
        fprintf(file, ",%.0zu", all.places[c] < all.chosen ? all.places[c] + 1 : 0);
        for (size_t which = 0; which < WORTHS; which++) {
            fputc(',', file);
            put_number(file, worth_of(&all, c, which), "");
        }
    }
    fputc('\n', file);
}

static axis worth_axis(const ratings *all, size_t count, rc_worth first, rc_worth last) {
    double lowest = 0, highest = 0;
    for (rc_worth which = first; which <= last; which += 2)
        for (size_t i = 0; i < count; i++) {
            lowest = fmin(lowest, all->lists[which][i] - all->lists[which + 1][i]);
            highest = fmax(highest, all->lists[which][i] + all->lists[which + 1][i]);
        }
    return amount_axis("Capacity", lowest, highest);
}

void plot_channels(FILE *file, const job_run *work) {
    ratings all = get_ratings(work);
    begin_figure(file, work->given, 800, 550,
                 format("%s by channel, of %s", work->given->job->title, file_name(work->subject)),
                 "Bands and bars are one standard error.",
                 format("%s%s", work->about, rc_capacity_method(work->capacity)));
    double *sizes = TAKE(double, all.count);
    for (size_t k = 0; k < all.count; k++)
        sizes[k] = (double)k + 1;
    panel best = place_panel(
        (panel){file,
                62,
                200,
                {"Number of best channels", 0, all.chosen + 0.5, .whole = true, .least = 1},
                worth_axis(&all, all.chosen, RC_WORTH_BEST, RC_WORTH_BEST)});
    draw_axes(&best);
    draw_curve(&best, sizes, all.lists[RC_WORTH_BEST], all.lists[RC_WORTH_BEST_ERROR], all.chosen,
               "#222222");
    panel each = place_panel((panel){file,
                                     330,
                                     350,
                                     {"Channel", -0.5, all.count - 0.5, .names = all.names},
                                     worth_axis(&all, all.count, RC_WORTH_ALONE, RC_WORTH_LOST)});
    draw_axes(&each);
    for (size_t k = 0; k < 2; k++) {
        const char *colour = k ? forecast_colour : memory_colour;
        const double *const *lists = all.lists + (k ? RC_WORTH_LOST : RC_WORTH_ALONE);
        for (size_t c = 0; c < all.count; c++) {
            double place = c + (k ? 0.19 : -0.19);
            draw_box(&each, place, 0.38, 0, lists[0][c], colour);
            if (all.count <= CHANNELS_LISTED)
                draw_error_bar(&each, place, lists[0][c], lists[1][c]);
        }
        draw_key(&each, k, colour, k ? "lost without it" : "alone");
    }
}
