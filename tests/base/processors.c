#include "base/processors.h"
#include "check.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

static char root[] = "/tmp/rescap-groups-XXXXXX";

static void put(const char *name, const char *text) {
    char path[256];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + sizeof root; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = 0;
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");
    if (!file)
        FAIL("cannot write %s\n", path);
    fputs(text, file);
    fclose(file);
}

static size_t quota_of(const char *membership) {
    char path[256];
    snprintf(path, sizeof path, "%s/membership", root);
    if (membership)
        put("membership", membership);
    return rc_cpu_quota(path, root);
}

static int erase(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

TEST(the_quota_is_the_least_on_the_way_to_the_top) {
    assert_non_null(mkdtemp(root));
    assert_true(quota_of(NULL) == SIZE_MAX);
    put("jobs/one/cpu.max", "max 100000\n");
    assert_true(quota_of("0::/jobs/one\n") == SIZE_MAX);
    put("jobs/cpu.max", "250000 100000\n");
    assert_int_equal(quota_of("0::/jobs/one\n"), 3);
    put("jobs/one/cpu.max", "5000 100000\n");
    assert_int_equal(quota_of("0::/jobs/one\n"), 1);

    const char *first_version = "odd\n5:memory:/jobs/one\n4:cpu,cpuacct:/docker/unseen\n0::/\n";
    put("cpu,cpuacct/cpu.cfs_period_us", "50000\n");
    put("cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    assert_true(quota_of(first_version) == SIZE_MAX);
    put("cpu,cpuacct/cpu.cfs_quota_us", "200000\n");
    assert_int_equal(quota_of(first_version), 4);

    put("cpu.max", "200000 100000\n");
    assert_int_equal(quota_of("0::/\n"), 2);
    assert_int_equal(nftw(root, erase, 8, FTW_DEPTH | FTW_PHYS), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_quota_is_the_least_on_the_way_to_the_top),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
