/* Writes the HDF5 file that test_arrays.py reads: the same six numbers, stored in several ways. */
#include <hdf5.h>

static const double values[] = {1, 2, 3, 4, 5, 100};

static hid_t create(hid_t file, const char *name, hid_t type, int axes, const hsize_t *sizes) {
    hid_t layout = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(layout, axes, (hsize_t[]){2, 2});
    if (H5Zfilter_avail(H5Z_FILTER_DEFLATE))
        H5Pset_deflate(layout, 1);
    return H5Dcreate2(file, name, type, H5Screate_simple(axes, sizes, NULL), H5P_DEFAULT, layout,
                      H5P_DEFAULT);
}

static int fill(hid_t dataset, hid_t type) {
    return H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) < 0;
}

int main(int count, char **words) {
    hid_t file = H5Fcreate(words[count - 1], H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    H5Gcreate2(file, "run", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    hid_t pair = H5Tcreate(H5T_COMPOUND, 2 * sizeof(double));
    H5Tinsert(pair, "r", 0, H5T_NATIVE_DOUBLE);
    H5Tinsert(pair, "i", sizeof(double), H5T_NATIVE_DOUBLE);
    const hsize_t shape[] = {3, 2}, huge[] = {1000000000, 1000000};
    int failed = fill(create(file, "run/single", H5T_IEEE_F32LE, 2, shape), H5T_NATIVE_DOUBLE);
    failed |= fill(create(file, "run/counts", H5T_STD_I16BE, 2, shape), H5T_NATIVE_DOUBLE);
    failed |= fill(create(file, "wave", pair, 1, shape), pair);
    failed |= create(file, "huge", H5T_IEEE_F64LE, 2, huge) < 0;
    failed |= H5Lcreate_soft("/run/single", file, "link", H5P_DEFAULT, H5P_DEFAULT) < 0;
    return failed || H5Fclose(file) < 0;
}
