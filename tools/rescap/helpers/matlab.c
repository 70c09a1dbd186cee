/* rescap-mat: a variable of a MATLAB file, or what a path such as train{*}.x picks within it. */
#include "helpers/answer.h"
#include "os/os.h"
#include "write/npy.h"

#include <matio.h>
#include <stdlib.h>
#include <string.h>

#if MATIO_VERSION >= 1527
typedef const char *log_text;
#else
typedef char *log_text;
#endif

/* matio reports a file that is cut short only here, and returns what it had read. It also complains
 * of objects, which have no class that it knows or no dimensions; but it passes over them. */
static void on_log(int level, log_text message) {
    bool of_object = strstr(message, "not a supported class") || strstr(message, "InflateRankDims");
    if (level <= (MATIO_LOG_LEVEL_WARNING) && !of_object)
        give_up("the file is damaged (%s)", message);
}

static const char *numpy_type(enum matio_types type) {
    static const char *const types[] = {
        [MAT_T_INT8] = "i1",  [MAT_T_UINT8] = "u1",  [MAT_T_INT16] = "i2",  [MAT_T_UINT16] = "u2",
        [MAT_T_INT32] = "i4", [MAT_T_UINT32] = "u4", [MAT_T_SINGLE] = "f4", [MAT_T_DOUBLE] = "f8",
        [MAT_T_INT64] = "i8", [MAT_T_UINT64] = "u8"};
    return type <= MAT_T_UINT64 ? types[type] : NULL;
}

/* Column j holds the entries from jc[j] up to jc[j + 1], in the rows that ir gives. */
static void put_sparse(const mat_sparse_t *sparse, size_t rows, size_t columns, size_t size) {
    char *column = malloc(rows * size + 1);
    if (!column || sparse->njc <= columns)
        give_up("the sparse matrix is damaged");
    for (size_t j = 0; j < columns; j++) {
        memset(column, 0, rows * size);
        for (size_t k = sparse->jc[j]; k < sparse->jc[j + 1]; k++) {
            if (k >= sparse->nir || k >= sparse->ndata || sparse->ir[k] >= rows)
                abort();
            memcpy(column + sparse->ir[k] * size, (const char *)sparse->data + k * size, size);
        }
        fwrite(column, size, rows, stdout);
    }
    free(column);
}

static size_t count_places(const matvar_t *variable) {
    size_t places = 1;
    for (int axis = 0; axis < variable->rank; axis++)
        places *= variable->dims[axis];
    return places;
}

static void put_complex(const matvar_t *variable) {
    const mat_complex_split_t *parts = variable->data;
    size_t size = Mat_SizeOf(variable->data_type);
    for (size_t k = 0, places = count_places(variable); k < places; k++) {
        fwrite((const char *)parts->Re + k * size, size, 1, stdout);
        fwrite((const char *)parts->Im + k * size, size, 1, stdout);
    }
}

static void put_numbers(const matvar_t *variable, const char *name) {
    const char *type = numpy_type(variable->data_type);
    bool sparse = variable->class_type == MAT_C_SPARSE;
    if (!type || variable->class_type < MAT_C_SPARSE || variable->class_type > MAT_C_UINT64)
        give_up("'%s' is not an array of numbers; save a table with table2array", name);
    if (variable->isComplex && (sparse || *type != 'f'))
        give_up("'%s' is complex, and sparse or of integers: save double(full(%s))", name, name);
    if (!variable->data || variable->rank < 2 || !count_places(variable))
        give_up("'%s' is empty", name);
    size_t rows = variable->dims[0], columns = variable->dims[1];
    if (sparse && (double)rows * (double)columns > 1e8)
        give_up("'%s' has over 1e8 places: save it in the Matrix Market format", name);
    if (variable->isComplex)
        type = variable->data_type == MAT_T_SINGLE ? "c8" : "c16";
    put_npy_shape(stdout, type, true, variable->dims, (size_t)variable->rank);
    if (sparse)
        put_sparse(variable->data, rows, columns, Mat_SizeOf(variable->data_type));
    else if (variable->isComplex)
        put_complex(variable);
    else
        fwrite(variable->data, 1, variable->nbytes, stdout);
}

static const char steps[] = ".{(";

static void put_picked(matvar_t *variable, const char *path, const char *rest);

/* Goes on from one element of a structure. */
static void put_field(matvar_t *structure, size_t place, const char *path, const char *rest) {
    char field[128] = "";
    size_t length = *rest == '.' ? 1 + strcspn(rest + 1, steps) : 0;
    if (length)
        snprintf(field, sizeof field, "%.*s", (int)length - 1, rest + 1);
    matvar_t *inner = length ? Mat_VarGetStructFieldByName(structure, field, place) : NULL;
    int done = (int)(rest - path);
    if (!inner)
        give_up(
            "'%.*s' is a structure; pick a field with %.*s.FIELD, from %s", done, path, done, path,
            list_names(Mat_VarGetStructFieldnames(structure), Mat_VarGetNumberOfFields(structure)));
    put_picked(inner, path, rest + length);
}

/* Follows the `rest` of a path down from the variable that its start has led to. Cells and the
 * elements of a structure count from 1, and * or : stands for all of them. */
static void put_picked(matvar_t *variable, const char *path, const char *rest) {
    int done = (int)(rest - path);
    bool cells = variable->class_type == MAT_C_CELL, indexed = *rest == '{' || *rest == '(';
    if (!cells && variable->class_type != MAT_C_STRUCT) {
        if (*rest)
            give_up("'%.*s' has no %s", done, path, indexed ? "cells" : "fields");
        put_numbers(variable, path);
        return;
    }
    size_t places = count_places(variable), first = 1, last = places;
    if (!places)
        give_up("'%.*s' is empty", done, path);
    char *end = NULL;
    bool all = indexed && (rest[1] == '*' || rest[1] == ':');
    if (indexed && !all)
        first = last = strtoul(rest + 1, &end, 10);
    const char *close = all ? rest + 2 : end;
    if (indexed ? (*close != '}' && *close != ')') || first < 1 || last > places : places > 1)
        give_up("'%.*s' has %zu %s; pick one as in %.*s%s, or all as trials with %.*s%s", done,
                path, places, cells ? "cells" : "elements", done, path, cells ? "{1}" : "(1)", done,
                path, cells ? "{*}" : "(*)");
    rest = indexed ? close + 1 : rest;
    for (size_t place = first - 1; place < last; place++) {
        matvar_t *cell = cells ? Mat_VarGetCell(variable, (int)place) : NULL;
        if (cell)
            put_picked(cell, path, rest);
        else if (cells)
            give_up("cell %zu of '%.*s' is empty", place + 1, done, path);
        else
            put_field(variable, place, path, rest);
    }
}

int main(int count, char **words) {
    prepare_process();
    Mat_LogInitFunc("rescap-mat", on_log);
    mat_t *file = count > 1 ? Mat_Open(words[1], MAT_ACC_RDONLY) : NULL;
    if (!file)
        give_up("this is not a MATLAB file");
    size_t known = 0;
    char *const *names = Mat_GetDir(file, &known);
    const char *list = list_names(names, known);
    const char *path = count > 2 && *words[2]        ? words[2]
                       : strchr(list, ',') || !known ? NULL
                                                     : list;
    if (!path)
        give_up("pick one with FILE.mat:NAME, from %s", list);
    char name[128];
    size_t length = strcspn(path, steps);
    snprintf(name, sizeof name, "%.*s", (int)length, path);
    matvar_t *variable = Mat_VarRead(file, name);
    if (!variable)
        give_up("there is no variable '%s'; pick one with FILE.mat:NAME, from %s", name, list);
    put_picked(variable, path, path + length);
    Mat_VarFree(variable);
    Mat_Close(file);
    return fflush(stdout) != 0;
}
