/* rescap-npz: NumPy's .npz is a zip archive with a .npy file for each array. */
#include "helpers/answer.h"
#include "os/os.h"

#include <stdio.h>
#include <string.h>
#include <zip.h>

static const char suffix[] = ".npy";

static void put_array(void *archive, const char *name) {
    static char block[1 << 16];
    snprintf(block, sizeof block, "%s%s", name, suffix);
    zip_stat_t facts;
    zip_file_t *member = zip_stat(archive, block, 0, &facts) ? NULL : zip_fopen(archive, block, 0);
    if (!member)
        give_up("cannot read '%s' (%s)", name, zip_strerror(archive));
    check_size(name, (double)facts.size);
    zip_uint64_t done = 0;
    for (zip_int64_t got; (got = zip_fread(member, block, sizeof block));
         done += (zip_uint64_t)got) {
        if (got < 0 || done > facts.size)
            give_up("'%s' is damaged (%s)", name, zip_file_strerror(member));
        if (!done && (got < 6 || memcmp(block, "\x93NUMPY", 6) != 0))
            give_up("'%s' is not a NumPy array", name);
        fwrite(block, 1, (size_t)got, stdout);
    }
    if (!done)
        give_up("'%s' is empty", name);
    zip_fclose(member);
}

int main(int count, char **words) {
    prepare_process();
    zip_t *archive = count > 1 ? zip_open(words[1], ZIP_RDONLY, NULL) : NULL;
    if (!archive)
        give_up("the archive is damaged or cut short");
    members all = {0};
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0); i++) {
        const char *name = zip_get_name(archive, (zip_uint64_t)i, 0);
        const char *dot = name ? strrchr(name, '.') : NULL;
        if (!dot || strcmp(dot, suffix) != 0)
            continue;
        add_member(&all, name);
        all.names[all.count - 1][dot - name] = '\0';
    }
    put_members(all, words[2], put_array, archive);
    free_members(all);
    zip_discard(archive);
    return fflush(stdout) != 0;
}
