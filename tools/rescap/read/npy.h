#ifndef COMMAND_READ_NPY_H
#define COMMAND_READ_NPY_H

#include "read/file.h"
#include "read/view.h"

static inline bool is_npy(span bytes) {
    return span_starts(bytes, "\x93NUMPY");
}

/* Reads the first array, and moves `rest` past it. Native float64 is used where it lies; other
 * types are converted. A vector is one column. */
tensor parse_npy(const char *name, span *rest);

#endif
