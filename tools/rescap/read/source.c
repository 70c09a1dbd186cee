#include "read/source.h"

#include "os/os.h"
#include "read/delimited.h"
#include "read/npy.h"

#include <stdlib.h>
#include <string.h>

enum {
    HEAD_BYTES = 256,     /* in which a binary file shows a zero */
    ZIP_INDEX = 1 << 16,  /* the end of an archive, where it lists its members */
    HDF5_USER_BLOCK = 512 /* the least that may come before HDF5's signature */
};

typedef struct container {
    const char *helper, *library, *files;
} container;

static const container matlab = {"rescap-mat", "matio", "MATLAB files"},
                       hdf5 = {"rescap-hdf5", "HDF5", "HDF5 files"},
                       npz = {"rescap-npz", "libzip", ".npz files"};

static bool is_regular_file(const char *path) {
    file_facts facts;
    return facts_of_path(path, &facts) && facts.is_regular;
}

const char *source_path(const char *source, const char **member) {
    if (member)
        *member = NULL;
    for (const char *colon = source + drive_length(source);
         !is_regular_file(source) && (colon = strchr(colon, ':')); colon++) {
        const char *path = span_text((span){source, colon});
        if (!is_regular_file(path))
            continue;
        if (member)
            *member = colon + 1;
        return path;
    }
    return source;
}

static bool zip_lists(span bytes, const char *part_of_name) {
    size_t length = span_length(bytes) < ZIP_INDEX ? span_length(bytes) : ZIP_INDEX;
    if (!span_starts(bytes, "PK\3\4"))
        return false;
    for (span rest = {bytes.end - length, bytes.end}; rest.at < rest.end; rest.at++)
        if (span_starts(rest, part_of_name))
            return true;
    return false;
}

static bool is_hdf5(span bytes) {
    for (size_t at = 0; at < span_length(bytes); at = at ? 2 * at : HDF5_USER_BLOCK)
        if (span_starts((span){bytes.at + at, bytes.end}, "\x89HDF\r\n\x1a\n"))
            return true;
    return false;
}

static const container *find_container(const char *path, span bytes) {
    size_t head = span_length(bytes) < HEAD_BYTES ? span_length(bytes) : HEAD_BYTES;
    /* MATLAB's save -ascii writes text under the same suffix. */
    bool binary = memchr(bytes.at, 0, head);
    if (is_npy(bytes))
        return NULL;
    if (binary && span_starts(bytes, "MATLAB"))
        return &matlab;
    if (zip_lists(bytes, ".npy") || (span_starts(bytes, "PK") && has_suffix(path, ".npz")))
        return &npz;
    if (is_hdf5(bytes))
        return &hdf5;
    return binary && has_suffix(path, ".mat") ? &matlab : NULL;
}

/* What a file is and how to save it, if it has a known format that is not read. */
static const char *foreign_format(const char *path, span bytes) {
    bool pickled = span_length(bytes) > 1 && span_starts(bytes, "\x80") && bytes.at[1] >= 2 &&
                   bytes.at[1] <= 5;
    if (zip_lists(bytes, "xl/workbook") || zip_lists(bytes, "content.xml") ||
        span_starts(bytes, "\xd0\xcf\x11\xe0"))
        return "an Excel file or another spreadsheet: save the sheet as CSV";
    if (pickled || zip_lists(bytes, "data.pkl") || has_suffix(path, ".pkl") ||
        has_suffix(path, ".pickle"))
        return "a Python pickle: load it in Python, and save its arrays with numpy.savez, or a "
               "data frame with to_csv";
    if (span_starts(bytes, "PK\3\4") || span_starts(bytes, "\x1f\x8b"))
        return "an archive: unpack it";
    return NULL;
}

span read_source(const char *source) {
    const char *member, *path = source_path(source, &member);
    span bytes = read_file(path);
    const container *kind = find_container(path, bytes);
    const char *foreign = kind || is_npy(bytes) ? NULL : foreign_format(path, bytes);
    if (foreign)
        fail(BAD_DATA, "%s is %s", path, foreign);
    if (!kind && member)
        fail(BAD_DATA, "%s holds one table and no named arrays: leave out ':%s'", path, member);
    if (!kind && is_npy(bytes))
        watch_file(bytes);
    if (!kind)
        return bytes;
    /* The command of the Python package has no helpers, and is told of its Python. */
    const char *helper = helper_path(kind->helper), *python = getenv("RESCAP_PYTHON");
    if (!helper && !python)
        fail(BAD_DATA, "%s: this rescap was built without %s, which reads %s", path, kind->library,
             kind->files);
    if (!is_regular_file(path))
        fail(BAD_DATA, "%s: %s cannot come through a pipe; give the file's name", path,
             kind->files);
    const char *directly[] = {helper, path, member, NULL};
    const char *in_python[] = {python,       "-P", "-m",   "_rescap_command",
                               kind->helper, path, member, NULL};
    return run_helper(helper ? directly : in_python, path);
}

static table parse_array(const char *source, size_t trial, span *bytes, reading how) {
    table read = {.name = source, .trial = trial};
    tensor shape = parse_npy(source, bytes);
    for (size_t axis = 0; axis < shape.axes; axis++)
        if (!shape.sizes[axis])
            fail(BAD_DATA, "%s is empty", table_name(&read));
    /* A vector is a series, whichever way it lies. */
    bool turned = !how.matrix &&
                  (shape.axes > 2 ? how.transposed
                                  : shape.sizes[1] > 1 && (how.transposed || shape.sizes[0] == 1));
    read.shape = turned ? reverse_axes(shape) : shape;
    if (shape.axes == 2)
        read = array_table(&read, read.shape);
    read.transposed = turned;
    return read;
}

tables parse_tables(const char *source, span bytes, reading how) {
    if (!is_npy(bytes)) {
        tables one = {TAKE(table, 1), 1};
        *one.at = parse_delimited(source, bytes, how);
        return one;
    }
    const char *member;
    source_path(source, &member);
    bool several = member && strpbrk(member, "*?:");
    tables all = {0};
    for (size_t room = 0; is_npy(bytes); all.count++) {
        if (all.count && !several)
            fail(BAD_DATA, "%s holds several arrays, one after the other: save them as one",
                 source);
        if (all.count == room) {
            room = 2 * room + 1;
            table *larger = TAKE(table, room);
            for (size_t k = 0; k < all.count; k++)
                larger[k] = all.at[k];
            all.at = larger;
        }
        all.at[all.count] = parse_array(source, several ? all.count + 1 : 0, &bytes, how);
    }
    return all;
}
