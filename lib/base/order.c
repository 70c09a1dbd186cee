#include "base/order.h"

#include "base/sizes.h"

#include <stdlib.h>

/* Selection by partitioning (Hoare 1961). */
double rc_quantile(double *values, size_t count, double share) {
    if (!count)
        return 0;
    ptrdiff_t wanted = (ptrdiff_t)rc_min((size_t)(share * count), count - 1);
    for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1; low < high;) {
        double pivot = values[wanted];
        ptrdiff_t up = low, down = high;
        while (up <= down) {
            while (values[up] < pivot)
                up++;
            while (pivot < values[down])
                down--;
            if (up <= down) {
                double kept = values[up];
                values[up++] = values[down];
                values[down--] = kept;
            }
        }
        low = down < wanted ? up : low;
        high = wanted < up ? down : high;
    }
    return values[wanted];
}

int rc_rising(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static int falling(const void *a, const void *b) {
    return rc_rising(b, a);
}

void rc_sort_falling(void *records, size_t count, size_t record_size) {
    if (count)
        qsort(records, count, record_size, falling);
}
