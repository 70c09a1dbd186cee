#include "write/svg.h"

#include "read/number.h"

#include <math.h>
#include <string.h>

#define INK "#222222"
#define FAINT_INK "#666666"

enum {
    BOTTOM = PANEL_TOP + PANEL_HEIGHT,
    MOST_TICKS = 32,
    HEADING = 44 /* the height of the title and the line below it */
};

/* On paper, the 12 units of the text make 8 points. */
static const double units_a_point = 1.5;

/* Panels shrink no further than this. In a narrower figure, the text shrinks too. */
static const double least_stretch = 0.4;

/* A logarithmic axis of amounts reaches down to these shares of its top: as a rule, and at most. */
static const double usual_depth = 1e-3, greatest_depth = 1e-16;

/* The figure that is being written. */
static struct {
    double width, stretch, moved;
    int logarithmic, followed; /* LOG_X and LOG_Y: as asked for, and as some axis has become */
} sheet;

/* Okabe and Ito's palette. */
const char *const memory_colour = "#0072b2", *const forecast_colour = "#d55e00",
                  *const shade_colour = "#c7c7c7";

const char *degree_colour(size_t index) {
    static const char *const colours[DEGREE_COLOURS] = {"#0072b2", "#56b4e9", "#e69f00", "#f0e442",
                                                        "#009e73", "#cc79a7", "#d55e00", "#777777"};
    return colours[index < DEGREE_COLOURS ? index : DEGREE_COLOURS - 1];
}

const char *heat_colour(double share) {
    static const double stops[][3] = {
        {68, 1, 84}, {59, 82, 139}, {33, 145, 140}, {94, 201, 98}, {253, 231, 37}};
    double place = fmin(fmax(share, 0), 0.9999) * 4;
    double past = place - floor(place);
    const double *a = stops[(size_t)place];
    const double *b = stops[(size_t)place + 1];
    long colour = 0;
    for (size_t k = 0; k < 3; k++)
        colour = colour << 8 | lround(a[k] + past * (b[k] - a[k]));
    return format("#%06lx", colour);
}

double round_step(double least) {
    double power = pow(10, floor(log10(least)));
    double ratio = least / power - 1e-9;
    return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

axis amount_axis(const char *title, double lowest, double highest) {
    highest = fmax(highest, 0.01);
    double step = round_step(highest / 6);
    double top = step * ceil(highest / step - 0.1);
    return (axis){title, fmin(0, lowest), fmax(top, highest), .least = usual_depth * top};
}

double share_of(const axis *along, double value) {
    if (along->logarithmic)
        return log(fmax(value, along->low) / along->low) / log(along->high / along->low);
    return (value - along->low) / (along->high - along->low);
}

static double page_x(const panel *on, double x) {
    return on->left + on->width * share_of(&on->x, x);
}

static double page_y(const panel *on, double y) {
    return BOTTOM - PANEL_HEIGHT * share_of(&on->y, y);
}

static void put_text(FILE *file, double x, double y, const char *attributes, const char *text) {
    fprintf(file, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, attributes);
    put_xml(file, text);
    fputs("</text>\n", file);
}

static void put_line(FILE *file, double x1, double y1, double x2, double y2,
                     const char *attributes) {
    fprintf(file, "<path d=\"M%.1f %.1fL%.1f %.1f\" %s/>\n", x1, y1, x2, y2, attributes);
}

static void put_rectangle(FILE *file, double x, double y, double width, double height,
                          const char *colour) {
    fprintf(file,
            "<rect x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\" fill=\"%s\" "
            "shape-rendering=\"crispEdges\"/>\n",
            x, y, width, height, colour);
}

static const char *shortened(const char *text, double most) {
    if (text_width(text) <= most)
        return text;
    int cut = 0;
    for (size_t seen = 0; (text[cut] & 0xc0) == 0x80 || ++seen < most;)
        cut++;
    return format("%.*s…", cut, text);
}

typedef struct length {
    double value, units; /* as given; in the figure's own units */
    const char *name;
} length;

static length get_width(const arguments *given) {
    const length length_units[] = {{1, 1, "px"},
                                   {1, units_a_point, "pt"},
                                   {1, 72 * units_a_point, "in"},
                                   {1, 72 * units_a_point / 2.54, "cm"},
                                   {1, 72 * units_a_point / 25.4, "mm"}};
    const char *text = get_text(given, "width", "");
    span number = span_of(text);
    length width = length_units[0];
    for (size_t k = 0; k < COUNT(length_units); k++)
        if (strlen(text) > 2 && !strcasecmp(text + strlen(text) - 2, length_units[k].name)) {
            width = length_units[k];
            number = (span){text, text + strlen(text) - 2};
        }
    if (!parse_number(number, '.', &width.value) ||
        !(width.value * width.units >= 100 && width.value * width.units <= 1e4))
        fail(BAD_USAGE,
             "--width is a length from 25mm to 2000mm, such as 85mm, 3.4in or 600px, not '%s'",
             text);
    width.units *= width.value;
    return width;
}

void check_figure_options(const arguments *given) {
    if (has(given, "width"))
        get_width(given);
    get_choice(given, "log", 0);
    get_flag(given, "title");
    if (!has(given, "by-channel"))
        get_flag(given, "map");
}

void begin_figure(FILE *file, const arguments *given, double width, double in_panels,
                  const char *title, const char *subtitle, const char *description) {
    length wanted = has(given, "width") ? get_width(given) : (length){width, width, ""};
    const char *own = get_text(given, "title", NULL);
    bool titled = !own || (*own && strcasecmp(own, "none") != 0);
    int top = titled ? 0 : HEADING;
    int height = BOTTOM + 52 - top;
    sheet.stretch = fmax(1 + (wanted.units - width) / in_panels, least_stretch);
    sheet.width = width + (sheet.stretch - 1) * in_panels;
    sheet.moved = 0;
    sheet.logarithmic = get_choice(given, "log", 0);
    sheet.followed = 0;
    title = own && titled ? own : title;
    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%g%s\" height=\"%g%s\" "
            "viewBox=\"0 %d %g %d\" "
            "font-family=\"Helvetica, Arial, 'Liberation Sans', sans-serif\" font-size=\"12\" "
            "fill=\"" INK "\">\n<title>",
            wanted.value, wanted.name, wanted.value * height / sheet.width, wanted.name, top,
            sheet.width, height);
    put_xml(file, title);
    fputs("</title>\n<desc>", file);
    put_xml(file, description);
    fprintf(file, "</desc>\n<rect y=\"%d\" width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
            top);
    if (titled)
        put_text(file, 14, own ? 36 : 22, "font-size=\"14\" font-weight=\"bold\"",
                 shortened(title, (sheet.width - 20) / 7.6));
    if (!own)
        put_text(file, 14, 40, "fill=\"" FAINT_INK "\"",
                 shortened(subtitle, (sheet.width - 20) / 5.8));
}

static void follow_log(axis *along, int which) {
    if (sheet.logarithmic & which && along->least > 0 && !along->logarithmic) {
        double least = fmin(fmax(along->least, greatest_depth * along->high), along->high / 2);
        along->low = which == LOG_X ? 0.9 * least : pow(10, floor(log10(0.9 * least)));
        along->logarithmic = true;
    }
    sheet.followed |= along->logarithmic ? which : 0;
}

panel place_panel(panel usual) {
    usual.left += sheet.moved;
    sheet.moved += (sheet.stretch - 1) * usual.width;
    usual.width *= sheet.stretch;
    follow_log(&usual.x, LOG_X);
    follow_log(&usual.y, LOG_Y);
    return usual;
}

void end_figure(FILE *file) {
    int missed = sheet.logarithmic & ~sheet.followed;
    if (missed)
        fail(BAD_USAGE, "--log: this figure has no %s axis that can be logarithmic",
             missed & LOG_X ? "x" : "y");
    fputs("</svg>\n", file);
}

/* Fills `ticks` with no more than `most` round values, and returns their number. */
static size_t find_ticks(const axis *along, double *ticks, size_t most) {
    size_t count = 0;
    if (along->logarithmic) {
        double decades = log10(along->high / along->low);
        bool fine = 3 * decades < most;
        double tick = fine ? round_step(along->low) : pow(10, ceil(log10(along->low)));
        while (tick <= along->high && count < most) {
            ticks[count++] = tick;
            tick = fine ? round_step(1.5 * tick) : tick * pow(10, ceil(decades / most));
        }
        return count;
    }
    double step = (along->high - along->low) / (most - (along->names ? 0 : 1));
    step = along->names ? ceil(step) : round_step(along->whole ? fmax(1, step) : step);
    double first = ceil(along->low / step - 1e-9);
    for (; count < most && (first + count) * step <= along->high + 1e-9 * step; count++)
        ticks[count] = (first + count) * step + 0.0;
    return count;
}

static const char *tick_label(const axis *along, double tick, double room) {
    return along->names ? shortened(along->names[(size_t)tick], room) : format("%g", tick);
}

static void put_upright(FILE *file, double x, const char *text) {
    put_text(file, -(PANEL_TOP + PANEL_HEIGHT / 2.0), x,
             "font-size=\"13\" text-anchor=\"middle\" transform=\"rotate(-90)\"", text);
}

void draw_axes(const panel *on) {
    static const char stroke[] = "stroke=\"" INK "\" stroke-linecap=\"square\"";
    double ticks[MOST_TICKS], right = on->left + on->width;
    double most = on->width / (on->x.names ? 32 : 40);
    if (on->width < 300 && on->x.high < 100) /* short labels */
        most = fmin(most + 5, on->width / 16);
    size_t count = find_ticks(&on->x, ticks, (size_t)fmin(fmax(most, 4), MOST_TICKS));
    for (size_t k = 0; k < count; k++) {
        double x = page_x(on, ticks[k]);
        put_line(on->file, x, BOTTOM, x, BOTTOM + 4, stroke);
        put_text(on->file, x, BOTTOM + 18, "text-anchor=\"middle\"",
                 tick_label(&on->x, ticks[k], fmax(5, on->width / count / 6.5)));
    }
    count = find_ticks(&on->y, ticks, on->y.names ? 14 : 8);
    for (size_t k = 0; k < count; k++) {
        double y = page_y(on, ticks[k]);
        if (!on->y.names)
            put_line(on->file, on->left, y, right, y, "stroke=\"#e8e8e8\"");
        put_line(on->file, on->left - 4, y, on->left, y, stroke);
        put_text(on->file, on->left - 7, y + 4, "text-anchor=\"end\"",
                 tick_label(&on->y, ticks[k], 11));
    }
    put_line(on->file, on->left, PANEL_TOP, on->left, BOTTOM, stroke);
    put_line(on->file, on->left, BOTTOM, right, BOTTOM, stroke);
    put_text(on->file, on->left + on->width / 2, BOTTOM + 38,
             "font-size=\"13\" text-anchor=\"middle\"", on->x.title);
    put_upright(on->file, fmax(16, on->left - (on->y.names ? 84 : 46)), on->y.title);
}

/* The points y + sign x error, from the last to the first if the sign is negative. */
static void put_points(const panel *on, const double *x, const double *y, const double *errors,
                       size_t count, double sign) {
    for (size_t k = 0; k < count; k++) {
        size_t i = sign < 0 ? count - 1 - k : k;
        double shift = errors && isfinite(errors[i]) ? sign * errors[i] : 0;
        if (isfinite(y[i]) && x[i] >= on->x.low)
            fprintf(on->file, "%.1f,%.1f ", page_x(on, x[i]),
                    page_y(on, fmax(on->y.low, y[i] + shift)));
    }
}

void draw_curve(const panel *on, const double *x, const double *y, const double *errors,
                size_t count, const char *colour) {
    if (errors) {
        fprintf(on->file, "<polygon fill=\"%s\" opacity=\"0.22\" points=\"", colour);
        put_points(on, x, y, errors, count, 1);
        put_points(on, x, y, errors, count, -1);
        fputs("\"/>\n", on->file);
    }
    fprintf(on->file,
            "<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"1.6\" stroke-linejoin=\"round\" "
            "points=\"",
            colour);
    put_points(on, x, y, NULL, count, 0);
    fputs("\"/>\n", on->file);
    for (size_t i = 0; count <= 64 && i < count; i++)
        if (isfinite(y[i]) && x[i] >= on->x.low && (y[i] >= on->y.low || !on->y.logarithmic))
            fprintf(on->file, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"2.4\" fill=\"%s\"/>\n",
                    page_x(on, x[i]), page_y(on, y[i]), colour);
}

void draw_band(const panel *on, const double *x, const double *low, const double *high,
               size_t count, const char *colour) {
    fprintf(on->file, "<polygon fill=\"%s\" opacity=\"0.22\" points=\"", colour);
    put_points(on, x, high, NULL, count, 1);
    put_points(on, x, low, NULL, count, -1);
    fputs("\"/>\n", on->file);
}

void draw_point(const panel *on, double x, double y, double low, double high, const char *colour) {
    double half = fmin(0.15, 10 * (on->x.high - on->x.low) / on->width);
    if (!isnan(low))
        draw_band(on, (double[]){x - half, x + half}, (double[]){low, low}, (double[]){high, high},
                  2, colour);
    if (isfinite(y))
        fprintf(on->file, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.2\" fill=\"%s\"/>\n",
                page_x(on, x), page_y(on, y), colour);
}

void draw_level(const panel *on, double y, const char *label) {
    double right = on->left + on->width;
    double height = page_y(on, y);
    put_line(on->file, on->left, height, right, height,
             "stroke=\"" FAINT_INK "\" stroke-dasharray=\"5 3\"");
    put_text(on->file, right + 6, height + 4, "fill=\"" FAINT_INK "\"", label);
}

void draw_box(const panel *on, double x, double width, double bottom, double top,
              const char *colour) {
    double left = page_x(on, x - width / 2);
    double high = page_y(on, fmax(top, bottom));
    double height = page_y(on, fmin(top, bottom)) - high;
    if (height > 0.05)
        put_rectangle(on->file, left, high, page_x(on, x + width / 2) - left, height, colour);
}

void draw_stack(const panel *on, double x, double width, const double amounts[DEGREE_COLOURS],
                bool held[DEGREE_COLOURS]) {
    double top = 0;
    for (size_t index = 0; index < DEGREE_COLOURS; index++)
        top += fmax(0, amounts[index]);
    /* Each covers the foot of the one before, which leaves no seams. */
    for (size_t index = DEGREE_COLOURS; index--; top -= fmax(0, amounts[index])) {
        if (amounts[index] > on->y.high / PANEL_HEIGHT / 4) {
            draw_box(on, x, width, 0, top, degree_colour(index));
            held[index] = true;
        }
    }
}

void draw_error_bar(const panel *on, double x, double y, double error) {
    if (!(error > 0))
        return;
    double top = page_y(on, y + error);
    double bottom = page_y(on, fmax(on->y.low, y - error));
    fprintf(on->file,
            "<path d=\"M%.1f %.1fh6m-3 0V%.1fm-3 0h6\" fill=\"none\" stroke=\"" INK "\"/>\n",
            page_x(on, x) - 3, top, bottom);
}

void draw_label(const panel *on, double x, double y, const char *text, const char *colour) {
    put_text(on->file, page_x(on, x), page_y(on, y) + 4,
             format("font-size=\"11\" text-anchor=\"middle\" fill=\"%s\"", colour), text);
}

void draw_key(const panel *on, size_t row, const char *colour, const char *label) {
    double x = on->left + on->width + 14;
    double y = PANEL_TOP + 18.0 * row;
    if (colour)
        put_rectangle(on->file, x, y, 11, 11, colour);
    put_text(on->file, x + 17, y + 10, "", shortened(label, fmax(16, (sheet.width - x - 17) / 6)));
}

void draw_degree_keys(const panel *on, const bool held[DEGREE_COLOURS]) {
    for (size_t index = 0, row = 0; index < DEGREE_COLOURS; index++)
        if (held[index])
            draw_key(on, row++, degree_colour(index),
                     format("degree %zu%s", index + 1, index + 1 == DEGREE_COLOURS ? "+" : ""));
}

axis place_scale(axis usual) {
    follow_log(&usual, LOG_Y);
    return usual;
}

void draw_heat_scale(const panel *on, axis scale) {
    double x = on->left + on->width + 16, ticks[8];
    fputs("<linearGradient id=\"heat\" x1=\"0\" y1=\"1\" x2=\"0\" y2=\"0\">\n", on->file);
    for (int k = 0; k <= 4; k++)
        fprintf(on->file, "<stop offset=\"%g\" stop-color=\"%s\"/>\n", k / 4.0,
                heat_colour(k / 4.0));
    fputs("</linearGradient>\n", on->file);
    put_rectangle(on->file, x, PANEL_TOP, 14, PANEL_HEIGHT, "url(#heat)");
    for (size_t k = find_ticks(&scale, ticks, COUNT(ticks)); k--;)
        put_text(on->file, x + 20, BOTTOM - PANEL_HEIGHT * share_of(&scale, ticks[k]) + 4, "",
                 format("%g", ticks[k]));
    put_upright(on->file, x + 72, scale.title);
}
