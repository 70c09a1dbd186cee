/* Users' text and our numbers, written so that each format takes them for what they are. */
#ifndef COMMAND_WRITE_TEXT_H
#define COMMAND_WRITE_TEXT_H

#include "scope.h"

#include <stdio.h>

/* Each of these replaces bytes that are not UTF-8, and control characters that it cannot show. */
void put_plain(FILE *file, const char *text);
void put_xml(FILE *file, const char *text);
void put_json_string(FILE *file, const char *text);

/* Quoted where needed, and behind an apostrophe if a spreadsheet would run it as a formula. */
void put_csv_text(FILE *file, const char *text);

/* With enough digits to be read back exactly; `absent` in place of NaN or infinity. */
void put_number(FILE *file, double value, const char *absent);

/* Such as "12,345 rows" and "1 row". */
const char *counted(double count, const char *noun);

/* Such as "18.42 ± 0.11": one or two digits of the error, and the value to match. An error that is
 * too small to show is left off. */
const char *with_error(double value, double error);

/* The same, but with a power of ten for a value that decimals would show as 0. */
const char *nmse_text(double value, double error);

/* A unit from ps to s in which a time is 1 or more, if there is one. */
typedef struct time_unit {
    const char *name;
    double seconds;
} time_unit;

time_unit unit_for(double seconds);

/* Such as "20 ns". */
const char *duration_text(double seconds);

/* Where a total lies, and the most that it can be. NaN where that is not known. */
typedef struct interval {
    double low, high, bound;
} interval;

/* Whether an interval says no more than "at least": it is wide, and ends at the bound. */
bool is_open(interval range);

/* Such as "18.20 to 18.64" or "at least 12.3", rounded outwards. NULL if there is no interval. */
const char *interval_text(interval range);

/* An option's name, with another letter for each dash. */
char *without_dashes(const char *name, char letter);

/* The number of characters. */
size_t text_width(const char *text);

/* With spaces after it, up to `width` characters. */
const char *padded(const char *text, size_t width);

/* A line of a table with four columns. */
void put_row(FILE *file, const char *label, const char *first, const char *second,
             const char *rest);

/* Breaks lines between words. The first starts with `lead`, and the others align under it. */
void put_wrapped(FILE *file, const char *lead, const char *text);

/* The same after a lead of `indent` characters that is written already. */
void put_hanging(FILE *file, size_t indent, const char *text);

#endif
