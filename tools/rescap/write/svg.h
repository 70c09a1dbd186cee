/* Figures for papers: plain SVG 1.1 on white, in colours that survive colour blindness. */
#ifndef COMMAND_WRITE_SVG_H
#define COMMAND_WRITE_SVG_H

#include "arguments.h"
#include "write/text.h"

/* An axis runs from `low` to `high`. With `names`, its places are 0, 1, 2 and so on. */
typedef struct axis {
    const char *title;
    double low, high;
    bool whole, logarithmic;
    const char *const *names;
    double least; /* the smallest value to show under --log; 0 if that leaves the axis as it is */
} axis;

typedef struct panel {
    FILE *file;
    double left, width; /* on the page; all panels have the same top and height */
    axis x, y;
} panel;

enum {
    PANEL_TOP = 58,
    PANEL_HEIGHT = 250,
    DEGREE_COLOURS = 8
};

extern const char *const memory_colour, *const forecast_colour, *const shade_colour;

/* Of degree `index` + 1. The last is shared by all higher degrees. */
const char *degree_colour(size_t index);

/* From dark at 0 to light at 1, after the viridis map. */
const char *heat_colour(double share);

/* The least of 1, 2, 5, 10 and so on, times a power of ten, that is no smaller. */
double round_step(double least);

/* An axis of amounts that covers 0, `lowest` and `highest`, and ends on a tick. */
axis amount_axis(const char *title, double lowest, double highest);

/* Before any work: refuses a bad --width or --log. */
void check_figure_options(const arguments *given);

/* `width` is the figure's usual one, of which its panels take `in_panels`. Only they follow
 * --width. `description` is for screen readers and for the record; it is not drawn. */
void begin_figure(FILE *file, const arguments *given, double width, double in_panels,
                  const char *title, const char *subtitle, const char *description);

/* Applies --width and --log to each panel of the figure, from left to right. */
panel place_panel(panel usual);

/* Refuses a --log that no axis could follow. */
void end_figure(FILE *file);

void draw_axes(const panel *on);

/* With dots if there are few points, and a band if there are `errors`. NaN is passed over. */
void draw_curve(const panel *on, const double *x, const double *y, const double *errors,
                size_t count, const char *colour);
/* Shades the area between two curves, where both are known. */
void draw_band(const panel *on, const double *x, const double *low, const double *high,
               size_t count, const char *colour);
/* A dot that stands alone, on its interval if that is known. */
void draw_point(const panel *on, double x, double y, double low, double high, const char *colour);
void draw_level(const panel *on, double y, const char *label);
void draw_box(const panel *on, double x, double width, double bottom, double top,
              const char *colour);
void draw_error_bar(const panel *on, double x, double y, double error);
void draw_label(const panel *on, double x, double y, const char *text, const char *colour);

/* A bar of the amounts of each degree. Marks in `held` the degrees that can be seen. */
void draw_stack(const panel *on, double x, double width, const double amounts[DEGREE_COLOURS],
                bool held[DEGREE_COLOURS]);

/* Row `row` of a legend that stands to the right of the panel. */
void draw_key(const panel *on, size_t row, const char *colour, const char *label);

/* The legend of the degrees that `held` marks. */
void draw_degree_keys(const panel *on, const bool held[DEGREE_COLOURS]);

/* How far along an axis a value lies, from 0 to 1. */
double share_of(const axis *along, double value);

/* Applies --log y to the scale of a map. */
axis place_scale(axis usual);

/* A scale for heat_colour, to the right of the panel. */
void draw_heat_scale(const panel *on, axis scale);

#endif
