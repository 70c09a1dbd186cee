#ifndef COMMAND_WRITE_NPY_H
#define COMMAND_WRITE_NPY_H

#include <stdbool.h>
#include <stdio.h>

/* The bytes that open a .npy file, for a native `type` such as "f8". */
static inline void put_npy_shape(FILE *file, const char *type, bool by_columns, const size_t *sizes,
                                 size_t axes) {
    enum {
        PREFIX = 10,
        ALIGNMENT = 64,
        LONGEST_SIZE = 24
    };
    char dictionary[1024];
    int used = snprintf(
        dictionary, sizeof dictionary, "{'descr': '%c%.3s', 'fortran_order': %s, 'shape': (",
        __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<', type, by_columns ? "True" : "False");
    for (size_t axis = 0; axis < axes && (size_t)used + LONGEST_SIZE < sizeof dictionary; axis++)
        used += snprintf(dictionary + used, LONGEST_SIZE, "%s%zu", axis ? ", " : "", sizes[axis]);
    const char *end = axes == 1 ? ",), }" : "), }";
    int length = ((PREFIX + used + (int)sizeof ",), }") / ALIGNMENT + 1) * ALIGNMENT - PREFIX;
    fprintf(file, "\x93NUMPY\1%c%c%c%s%-*s\n", 0, length % 256, length / 256, dictionary,
            length - used - 1, end);
}

static inline void put_npy_header(FILE *file, const char *type, bool by_columns, size_t rows,
                                  size_t columns) {
    put_npy_shape(file, type, by_columns, (size_t[]){rows, columns}, 2);
}

#endif
