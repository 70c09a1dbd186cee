/* Order statistics. No value may be NaN. */
#ifndef RC_BASE_ORDER_H
#define RC_BASE_ORDER_H

#include <stddef.h>

/* The value that has `share` of the values below it, or 0 if there are none. Reorders them. */
double rc_quantile(double *values, size_t count, double share);

/* The order of doubles from the smallest up, for qsort and bsearch. */
int rc_rising(const void *a, const void *b);

/* Sorts records that start with a double, from the largest down. */
void rc_sort_falling(void *records, size_t count, size_t record_size);

#endif
