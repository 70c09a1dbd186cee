/* The command's quick conversion of decimals must agree with strtod to the last bit. */
#include "base/random.h"
#include "read/number.h"

#include "check.h" /* after ours, as cmocka has a macro named fail */

#include <stdio.h>

static void assert_as_strtod(const char *text) {
    double value, wanted = strtod(text, NULL);
    if (!parse_number(span_of(text), '.', &value) || value != wanted ||
        signbit(value) != signbit(wanted))
        FAIL("%s gave %a, not %a\n", text, value, wanted);
}

TEST(random_decimals_round_correctly) {
    rc_random random = rc_random_start(1, RC_STREAM_INPUT, 0);
    char text[80];
    for (int k = 0; k < 100000; k++) {
        double value = rc_random_signed(&random) * pow(10, 30 * rc_random_signed(&random));
        snprintf(text, sizeof text, k % 2 ? "%.*e" : "%.*g", k / 2 % 22, value);
        assert_as_strtod(text);
        /* Halfway between two doubles, to 19 digits: where rounding twice goes wrong. */
        snprintf(text, sizeof text, "%.18Le", ((long double)value + nextafter(value, 0)) / 2);
        assert_as_strtod(text);
    }
}

TEST(extremes_round_correctly) {
    static const char *const texts[] = {"-0",
                                        "9007199254740993",
                                        "18446744073709551616",
                                        "4.9e-324",
                                        "1e-400",
                                        "1e400",
                                        "1e99999999999999999999",
                                        "1e-0000000001",
                                        ".5",
                                        "5.",
                                        "0.000000000000000000000000000001234",
                                        "00000000000000000000000"};
    for (size_t k = 0; k < COUNT(texts); k++)
        assert_as_strtod(texts[k]);
}

TEST(other_text_is_not_a_number) {
    static const char *const texts[] = {"",    "-",    ".",     "e5",  "1e",
                                        "1e+", "0x10", "1.2.3", "1,5", "1 "};
    double value;
    for (size_t k = 0; k < COUNT(texts); k++)
        assert_false(parse_number(span_of(texts[k]), '.', &value));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_decimals_round_correctly),
        cmocka_unit_test(extremes_round_correctly),
        cmocka_unit_test(other_text_is_not_a_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
