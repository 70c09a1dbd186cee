#include "write/text.h"

#include "os/os.h"
#include "read/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LINE_WIDTH = 80
};

static void put_escaped(FILE *file, const char *text, const char *special,
                        const char *const *escapes) {
    while (*text) {
        size_t length = strchr("\n\t", *text) ? 1 : printable_length(text);
        const char *found = strchr(special, *text);
        if (found || !length)
            fputs(found ? escapes[found - special] : "\ufffd", file);
        else
            fwrite(text, 1, length, file);
        text += length ? length : 1;
    }
}

void put_plain(FILE *file, const char *text) {
    put_escaped(file, text, "\r", (const char *[]){""});
}

void put_xml(FILE *file, const char *text) {
    put_escaped(file, text, "<>&\"", (const char *[]){"&lt;", "&gt;", "&amp;", "&quot;"});
}

void put_json_string(FILE *file, const char *text) {
    fputc('"', file);
    put_escaped(file, text, "\"\\\n\t", (const char *[]){"\\\"", "\\\\", "\\n", "\\t"});
    fputc('"', file);
}

void put_csv_text(FILE *file, const char *text) {
    double value;
    bool formula = *text && strchr("=+-@\t", text[strspn(text, " ")]) &&
                   !parse_number(span_of(text), '.', &value);
    const char *quote = strpbrk(text, ",;\"\n\t") ? "\"" : "";
    fprintf(file, "%s%s", quote, formula ? "'" : "");
    put_escaped(file, text, "\"", (const char *[]){"\"\""});
    fputs(quote, file);
}

void put_number(FILE *file, double value, const char *absent) {
    if (isfinite(value))
        fprintf(file, "%.17g", value);
    else
        fputs(absent, file);
}

static const char *grouped(double count) {
    if (count < 1000)
        return format("%.0f", count);
    return format("%s,%03.0f", grouped(floor(count / 1000)), fmod(count, 1000));
}

const char *counted(double count, const char *noun) {
    if (!isfinite(count))
        return format("many %ss", noun);
    return format("%s %s%s", grouped(round(count)), noun, count == 1 ? "" : "s");
}

const char *with_error(double value, double error) {
    if (!(error > 0))
        return format("%.6g", value);
    if (error < 1e-8)
        return format("%.9g", value);
    int decimals = (int)fmax(0, (error >= 0.01) - floor(log10(error)));
    if (fabs(value) < 0.5 * pow(10, -decimals))
        value = 0; /* not -0.00 */
    return format("%.*f ± %.*f", decimals, value, decimals, error);
}

time_unit unit_for(double seconds) {
    static const time_unit units[] = {
        {"s", 1}, {"ms", 1e-3}, {"µs", 1e-6}, {"ns", 1e-9}, {"ps", 1e-12}};
    size_t k = 0;
    while (k + 1 < COUNT(units) && seconds < 0.9995 * units[k].seconds)
        k++;
    return units[k];
}

const char *duration_text(double seconds) {
    time_unit unit = unit_for(seconds);
    return format("%.4g %s", seconds / unit.seconds, unit.name);
}

bool is_open(interval range) {
    return rc_interval_is_open(range.low, range.high, range.bound);
}

const char *interval_text(interval range) {
    if (isnan(range.low) || isnan(range.high))
        return NULL;
    double width = fmax(range.high - range.low, 1e-3);
    int decimals = (int)fmin(4, fmax(1, 1 - floor(log10(width))));
    double scale = pow(10, decimals);
    double slack = 1e-6; /* so that 0.3 is not rounded down to 0.29 */
    double low = floor(range.low * scale + slack) / scale;
    double high = ceil(range.high * scale - slack) / scale + 0.0;
    return is_open(range) ? format("at least %.*f", decimals, low)
                          : format("%.*f to %.*f", decimals, low, decimals, high);
}

char *without_dashes(const char *name, char letter) {
    char *words = format("%s", name);
    for (char *dash = words; (dash = strchr(dash, '-'));)
        *dash = letter;
    return words;
}

size_t text_width(const char *text) {
    size_t width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

void put_wrapped(FILE *file, const char *lead, const char *text) {
    fputs(lead, file);
    put_hanging(file, text_width(lead), text);
}

void put_hanging(FILE *file, size_t indent, const char *text) {
    size_t column = indent;
    for (const char *end = NULL; !end || *end; text = end + 1) {
        end = text + strcspn(text, " ");
        const char *word = span_text((span){text, end});
        if (column > indent && column + 1 + text_width(word) > LINE_WIDTH) {
            fprintf(file, "\n%*s", (int)indent, "");
            column = indent;
        } else if (column > indent) {
            fputc(' ', file);
            column++;
        }
        put_plain(file, word);
        column += text_width(word);
    }
    fputc('\n', file);
}

const char *padded(const char *text, size_t width) {
    return format("%s%*s", text, (int)(width > text_width(text) ? width - text_width(text) : 0),
                  "");
}

void put_row(FILE *file, const char *label, const char *first, const char *second,
             const char *rest) {
    char *line =
        format("  %s %s %s %s", padded(label, 13), padded(first, 19), padded(second, 17), rest);
    for (size_t end = strlen(line); end && line[end - 1] == ' ';)
        line[--end] = '\0';
    put_plain(file, format("%s\n", line));
}

const char *nmse_text(double value, double error) {
    return value > 0 && value < 1e-3 ? format("%.1e ± %.0e", value, error)
                                     : with_error(value, error);
}
