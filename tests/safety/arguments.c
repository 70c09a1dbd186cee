/* How each type of argument reaches the library, and the ways to spoil it. */
#include "safety/trial.h"

#include "base/view.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define COUNT(list) (sizeof(list) / sizeof *(list))

static const double numbers[] = {NAN,    INFINITY, -INFINITY, 0,     -1,     DBL_TRUE_MIN,
                                 1e-160, 1e30,     1e160,     1e300, -1e300, DBL_MAX};
static const double factors[] = {0, 1e-310, 1e-300, 1e-160, 1e-30, 1e30, 1e160, 1e300};
static const size_t counts[] = {0, 1, ((size_t)1 << 32) + 7, SIZE_MAX / 2 + 1, SIZE_MAX};

/* What the call under way has been given. */
static _Thread_local struct {
    size_t mappings, arrays, buffers;
    struct {
        char *start;
        size_t length;
    } mapping[8];
    rc_array array[8];
    rc_buffer buffer[8];
    rc_sparse sparse;
} given;

/* Zeroed room that ends at a page which may not be touched. */
static void *map(size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), length = (bytes / page + 1) * page;
    char *start =
        mmap(NULL, length + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start + length, page, PROT_NONE))
        abort();
    given.mapping[given.mappings].start = start;
    given.mapping[given.mappings++].length = length;
    return start + length - bytes;
}

static void protect_newest(void) {
    size_t newest = given.mappings - 1;
    if (mprotect(given.mapping[newest].start, given.mapping[newest].length, PROT_READ))
        abort();
}

void release_arguments(bool succeeded) {
    for (size_t k = 0; succeeded && k < given.buffers; k++) {
        rc_buffer filled = given.buffer[k];
        size_t count = filled.rows * filled.columns;
        double *ordered = map(count * sizeof *ordered);
        rc_copy(rc_row_major_buffer(ordered, filled.rows, filled.columns), rc_readable(filled));
        note_values(ordered, count);
    }
    for (size_t k = 0; k < given.mappings; k++)
        munmap(given.mapping[k].start, given.mapping[k].length + (size_t)sysconf(_SC_PAGESIZE));
    given.mappings = given.arrays = given.buffers = 0;
}

/* The variants of an argument are offered in turn; this counts down to the planned one. */
static _Thread_local size_t countdown;

static void next_argument(void) {
    countdown = ++current->arguments == current->victim ? current->variant + 1 : 0;
}

static bool chosen(outcome expected, const char *what, double value) {
    if (!countdown || --countdown)
        return false;
    current->expected = expected;
    current->spoiled_call = current->call;
    snprintf(current->spoiled, sizeof current->spoiled, value == 1 ? "%s" : "%s %g", what, value);
    return true;
}

static double spoil_number(double value, const char *what) {
    for (size_t k = 0; k < COUNT(numbers); k++)
        if (chosen(isfinite(numbers[k]) ? ANY_RESULTS : SAME_OR_ERROR, what, numbers[k]))
            return numbers[k];
    return value;
}

static size_t spoil_count(size_t count, const char *what) {
    for (size_t k = 0; k < COUNT(counts); k++)
        if (chosen(ANY_RESULTS, what, (double)counts[k]))
            return counts[k];
    return count;
}

static void spoil_values(rc_buffer b) {
    size_t place = (current->seed + current->victim + current->variant) * 2654435761U >> 8;
    double *element = &RC_AT(b, place % b.rows, place / b.rows % b.columns);
    *element = spoil_number(*element, "an element");
    for (size_t k = 0; k < COUNT(factors); k++)
        if (chosen(ANY_RESULTS, "values times", factors[k]))
            for (size_t i = 0; i < b.rows; i++)
                for (size_t j = 0; j < b.columns; j++)
                    RC_AT(b, i, j) *= factors[k];
}

/* Room full of NaN for a matrix, laid out in rows unless the plan is another order. */
static rc_buffer lay_out(size_t rows, size_t columns) {
    ptrdiff_t m = (ptrdiff_t)rows, n = (ptrdiff_t)columns, down = n, across = 1;
    const ptrdiff_t strides[][2] = {{1, m}, {-n, 1}, {-1, -m}, {2 * n + 1, -2}};
    for (size_t k = 0; k < COUNT(strides); k++)
        if (chosen(SAME_RESULTS, "a column stride of", (double)strides[k][1])) {
            down = strides[k][0];
            across = strides[k][1];
        }
    size_t extent = (size_t)((m - 1) * labs(down) + (n - 1) * labs(across) + 1);
    double *data = map(extent * sizeof *data);
    for (size_t i = 0; i < extent; i++)
        data[i] = NAN;
    data += (down < 0 ? (1 - m) * down : 0) + (across < 0 ? (1 - n) * across : 0);
    return (rc_buffer){data, rows, columns, down, across};
}

static rc_buffer spoil_shape(rc_buffer b) {
    const size_t vast = (size_t)1 << 40;
    const struct {
        const char *what;
        rc_buffer shape;
    } shapes[] = {
        {"no data", {NULL, b.rows, b.columns, b.row_stride, 1}},
        {"no rows", {b.data, 0, b.columns, b.row_stride, 1}},
        {"no columns", {b.data, b.rows, 0, b.row_stride, 1}},
        {"one row", {b.data, 1, b.columns, b.row_stride, 1}},
        {"one column", {b.data, b.rows, 1, b.row_stride, 1}},
        {"a row too few", {b.data, b.rows - 1, b.columns, b.row_stride, 1}},
        {"a row stride of 0", {b.data, b.rows, b.columns, 0, 1}},
        {"a column stride of 0", {b.data, b.rows, b.columns, b.row_stride, 0}},
        {"SIZE_MAX rows", {b.data, SIZE_MAX, b.columns, b.row_stride, 1}},
        {"2^40 equal columns", {b.data, b.rows, vast, b.row_stride, 0}},
        {"the largest strides", {b.data, b.rows, b.columns, PTRDIFF_MAX, PTRDIFF_MIN}},
    };
    for (size_t k = 0; k < COUNT(shapes); k++)
        if (chosen(ANY_RESULTS, shapes[k].what, 1))
            return shapes[k].shape;
    return b;
}

static bool withheld(void) {
    next_argument();
    return chosen(ANY_RESULTS, "NULL", 1);
}

double pass_number(double value) {
    next_argument();
    return spoil_number(value, "the number");
}

size_t pass_count(size_t count) {
    next_argument();
    return spoil_count(count, "the count");
}

void *pass_pointer(const void *pointer) {
    return pointer && !withheld() ? (void *)pointer : NULL;
}

static const double *read_only_copy(rc_buffer room, rc_array array) {
    rc_copy(room, array);
    spoil_values(room);
    protect_newest();
    return room.data;
}

const rc_array *pass_array(const rc_array *array) {
    if (withheld())
        return NULL;
    rc_buffer room = lay_out(array->rows, array->columns);
    read_only_copy(room, *array);
    given.array[given.arrays] = rc_readable(spoil_shape(room));
    return &given.array[given.arrays++];
}

static rc_buffer packed(size_t rows, size_t columns) {
    return rc_row_major_buffer(map(rows * columns * sizeof(double)), rows, columns);
}

const double *pass_values(rc_array array) {
    return withheld() ? NULL : read_only_copy(packed(array.rows, array.columns), array);
}

static const size_t *pass_indices(const size_t *indices, size_t count, size_t spoilable) {
    if (chosen(ANY_RESULTS, "no indices", 1))
        return NULL;
    size_t *copy = memcpy(map(count * sizeof *copy), indices, count * sizeof *copy);
    size_t place = (current->seed + current->variant) % spoilable;
    copy[place] = spoil_count(copy[place], "an index");
    protect_newest();
    return copy;
}

const size_t *pass_list(index_list list) {
    next_argument();
    return pass_indices(list.values, list.count, list.count);
}

const char *pass_tasks(task_list tasks) {
    static const char *const texts[] = {"",
                                        ",",
                                        "narma",
                                        "narma0",
                                        "narma2:",
                                        "narma2:nan",
                                        "narma2:-1",
                                        "narma2:1e308",
                                        "narma2:1e-308",
                                        "narma4294967298",
                                        "recall:",
                                        "recall:3-",
                                        "recall:5-2",
                                        "recall:-1",
                                        "recall:0-18446744073709551615",
                                        "recall:99999999999999999999",
                                        "predict:299",
                                        "parity:0",
                                        "parity:1000000",
                                        "harmonic:0",
                                        "square",
                                        "recall:1,",
                                        "%s%n",
                                        "\xff\xfe"};
    if (withheld())
        return NULL;
    for (size_t k = 0; k < COUNT(texts); k++)
        if (chosen(ANY_RESULTS, texts[k], 1))
            tasks.text = texts[k];
    size_t size = strlen(tasks.text) + 1;
    const char *copy = memcpy(map(size), tasks.text, size);
    protect_newest();
    return copy;
}

const rc_sparse *pass_sparse(const rc_sparse *matrix) {
    if (withheld())
        return NULL;
    size_t entries = matrix->starts[matrix->rows];
    rc_sparse *copy = &given.sparse;
    *copy = *matrix;
    copy->values = read_only_copy(packed(entries, 1), rc_row_major(matrix->values, entries, 1));
    copy->indices = pass_indices(matrix->indices, entries, entries);
    copy->starts = pass_indices(matrix->starts, matrix->rows + 1, matrix->rows);
    copy->rows = spoil_count(matrix->rows, "rows:");
    copy->columns = spoil_count(matrix->columns, "columns:");
    if (chosen(ANY_RESULTS, "no values", 1))
        copy->values = NULL;
    return copy;
}

const rc_buffer *pass_buffer(const rc_buffer *shape) {
    if (withheld())
        return NULL;
    given.buffer[given.buffers] = spoil_shape(lay_out(shape->rows, shape->columns));
    return &given.buffer[given.buffers++];
}

double *pass_room(rc_buffer shape) {
    if (withheld())
        return NULL;
    countdown = 0; /* a plain pointer has one layout */
    given.buffer[given.buffers] = lay_out(shape.rows, shape.columns);
    return given.buffer[given.buffers++].data;
}
