#include "write/arrays.h"

#include "write/npy.h"
#include "write/output.h"
#include "write/text.h"

static const char *const option_names[SIDES] = {"save-input", "save-states"};

void check_array_names(const arguments *given) {
    for (side s = 0; s < SIDES; s++) {
        const char *path = get_text(given, option_names[s], "");
        if (has_suffix(path, ".mat") || has_suffix(path, ".npz") || has_suffix(path, ".h5"))
            fail(BAD_USAGE, "cannot write %s: the formats are .npy and CSV", path);
    }
}

/* Trials are a third dimension, so they must be equally long. */
static void put_npy(const char *path, const rc_array *values, const size_t *lengths,
                    size_t trials) {
    for (size_t k = 1; k < trials; k++)
        if (lengths[k] != lengths[0])
            fail(BAD_DATA,
                 "cannot write %s: trials of different lengths need CSV, which has a "
                 "column for the trial",
                 path);
    FILE *file = open_output(path);
    size_t sizes[] = {trials, lengths[0], values->columns};
    size_t single = trials == 1;
    put_npy_shape(file, "f8", false, sizes + single, COUNT(sizes) - single);
    double *row = TAKE(double, values->columns);
    for (size_t i = 0; i < values->rows; i++) {
        for (size_t j = 0; j < values->columns; j++)
            row[j] = element(values, i, j);
        fwrite(row, sizeof *row, values->columns, file);
    }
}

static void put_csv(FILE *file, char letter, const rc_array *values, const size_t *lengths,
                    size_t trials) {
    fputs(trials > 1 ? "trial," : "", file);
    for (size_t j = 0; j < values->columns; j++)
        fprintf(file, "%c%.0zu%c", letter, values->columns > 1 ? j + 1 : 0,
                j + 1 < values->columns ? ',' : '\n');
    for (size_t trial = 0, row = 0; trial < trials; trial++)
        for (size_t end = row + lengths[trial]; row < end; row++) {
            if (trials > 1)
                fprintf(file, "%zu,", trial + 1);
            for (size_t j = 0; j < values->columns; j++) {
                put_number(file, element(values, row, j), "nan");
                fputc(j + 1 < values->columns ? ',' : '\n', file);
            }
        }
}

void save_arrays(const job_run *work) {
    const measured *arrays = &work->arrays;
    for (side s = 0; s < SIDES && arrays->values[STATES].columns; s++) {
        const char *path = get_text(work->given, option_names[s], NULL);
        if (path && has_suffix(path, ".npy"))
            put_npy(path, &arrays->values[s], arrays->lengths, arrays->trials);
        else if (path)
            put_csv(open_output(path), s == SERIES ? 'u' : 'x', &arrays->values[s], arrays->lengths,
                    arrays->trials);
    }
}
