/* rescap-hdf5: the datasets of an HDF5 file, by their paths. */
#include "helpers/answer.h"
#include "os/os.h"
#include "write/npy.h"

#include <hdf5.h>
#include <stdlib.h>
#include <string.h>

static herr_t give_up_at_error(unsigned depth, const H5E_error2_t *error, void *what) {
    (void)depth;
    give_up("cannot read %s (%s)", (const char *)what, error->desc);
}

/* With the innermost of the library's reasons. */
static _Noreturn void refuse(const char *what) {
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, give_up_at_error, (void *)what);
    give_up("cannot read %s", what);
}

static herr_t add_dataset(hid_t group, const char *name, const H5L_info_t *link, void *all) {
    (void)link;
    char path[PATH_ROOM];
    hid_t dataset = H5Dopen2(group, name, H5P_DEFAULT);
    if (dataset < 0)
        return 0;
    snprintf(path, sizeof path, "/%s", name);
    add_member(all, path);
    H5Dclose(dataset);
    return 0;
}

/* Complex numbers are stored as records of two fields. Returns the type that reads them as a pair
 * of doubles, or a negative number for any other record. */
static hid_t complex_type(hid_t stored) {
    static const char *const fields[][2] = {
        {"r", "i"}, {"re", "im"}, {"real", "imag"}, {"Re", "Im"}, {"Real", "Imag"}};
    for (size_t k = 0; k < sizeof fields / sizeof *fields && H5Tget_nmembers(stored) == 2; k++) {
        if (H5Tget_member_index(stored, fields[k][0]) < 0 ||
            H5Tget_member_index(stored, fields[k][1]) < 0)
            continue;
        hid_t pair = H5Tcreate(H5T_COMPOUND, 2 * sizeof(double));
        H5Tinsert(pair, fields[k][0], 0, H5T_NATIVE_DOUBLE);
        H5Tinsert(pair, fields[k][1], sizeof(double), H5T_NATIVE_DOUBLE);
        return pair;
    }
    return -1;
}

/* What is left open here is closed with the file. */
static void put_dataset(void *file, const char *name) {
    hid_t dataset = H5Dopen2(*(hid_t *)file, name, H5P_DEFAULT);
    hid_t stored = H5Dget_type(dataset), space = H5Dget_space(dataset);
    H5T_class_t kind = H5Tget_class(stored);
    bool real = kind == H5T_FLOAT || kind == H5T_INTEGER || kind == H5T_ENUM;
    hid_t type = real ? H5T_NATIVE_DOUBLE : kind == H5T_COMPOUND ? complex_type(stored) : -1;
    if (type < 0)
        give_up("'%s' holds %s, not an array of numbers", name,
                kind == H5T_COMPOUND ? "records" : "text or objects");
    hsize_t extents[H5S_MAX_RANK];
    size_t sizes[H5S_MAX_RANK];
    int axes = H5Sget_simple_extent_dims(space, extents, NULL);
    if (axes < 0)
        refuse(name);
    double bytes = (double)H5Tget_size(type);
    for (int axis = 0; axis < axes; axis++) {
        sizes[axis] = extents[axis];
        bytes *= (double)extents[axis];
    }
    if (bytes == 0 || H5Sget_simple_extent_type(space) == H5S_NULL)
        give_up("'%s' is empty", name);
    check_size(name, bytes);
    void *values = calloc((size_t)bytes, 1);
    if (!values)
        give_up("out of memory");
    if (H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) < 0)
        refuse(name);
    put_npy_shape(stdout, real ? "f8" : "c16", false, sizes, (size_t)axes);
    fwrite(values, 1, (size_t)bytes, stdout);
    free(values);
    H5Dclose(dataset);
}

int main(int count, char **words) {
    prepare_process();
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    hid_t file = count > 1 ? H5Fopen(words[1], H5F_ACC_RDONLY, H5P_DEFAULT) : -1;
    members all = {0};
    if (file < 0 || H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, add_dataset, &all) < 0)
        refuse("the file");
    char path[PATH_ROOM];
    if (count > 2)
        snprintf(path, sizeof path, "/%s", words[2] + (*words[2] == '/'));
    /* The list has each dataset once, but links may lead to it by other paths too. */
    if (count > 2 && H5Dopen2(file, path, H5P_DEFAULT) >= 0)
        put_dataset(&file, path);
    else
        put_members(all, count > 2 ? path : NULL, put_dataset, &file);
    free_members(all);
    H5Fclose(file);
    return fflush(stdout) != 0;
}
