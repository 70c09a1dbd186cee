/* The parts of a JSON object. Each first writes `lead`, such as ", " or "{". NaN becomes null. */
#ifndef COMMAND_WRITE_JSON_H
#define COMMAND_WRITE_JSON_H

#include <stdio.h>

void put_field(FILE *file, const char *lead, const char *key, double value);
void put_text_field(FILE *file, const char *lead, const char *key, const char *text);
void put_array(FILE *file, const char *lead, const char *key, const double *values, size_t count);

/* On a new line, after a comma. */
void put_strings(FILE *file, const char *key, const char *const *items, size_t count);

#endif
