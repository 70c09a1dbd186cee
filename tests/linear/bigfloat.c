#include "linear/bigfloat.h"

#include "base/random.h"
#include "check.h"

static rc_arena arena;
static rc_arithmetic p;

static rc_big *number(double value) {
    rc_big *x;
    assert_success(rc_big_take(&arena, &p, 1, 1, &x));
    rc_big_set(&p, x, value);
    return x;
}

TEST(doubles_come_back_unchanged) {
    assert_success(rc_arithmetic_start(&arena, 3, &p));
    for (int exponent = -1074; exponent < 1023; exponent += 7) {
        double value = ldexp(exponent % 2 ? M_PI / 2 : -1, exponent);
        assert_close(rc_big_get(&p, number(value)), value, 0);
    }
    assert_close(rc_big_get(&p, number(0)), 0, 0);
    rc_arena_free(&arena);
}

TEST(a_product_keeps_what_fma_shows_of_it) {
    assert_success(rc_arithmetic_start(&arena, 4, &p));
    rc_random random = rc_random_start(1, RC_STREAM_PROBE, 0);
    for (int i = 0; i < 300; i++) {
        double a = ldexp(rc_random_signed(&random), i - 150), b = rc_random_signed(&random);
        rc_big *sum = number(-(a * b));
        rc_big_add_multiple(&p, sum, a, number(b));
        assert_close(rc_big_get(&p, sum), fma(a, b, -(a * b)), 0);
    }
    rc_arena_free(&arena);
}

TEST(an_inverse_has_all_its_bits_far_outside_the_range_of_doubles) {
    assert_success(rc_arithmetic_start(&arena, 20, &p));
    rc_big *x = number(-1e-3), *inverse = number(0);
    for (int i = 0; i < 12; i++) {
        rc_big *residual = number(1);
        rc_big_invert(&p, inverse, x);
        rc_big_add_product(&p, residual, -1, x, inverse);
        assert_true(rc_big_magnitude(&p, residual) < -64 * 18);
        rc_big_multiply(&p, x, x, x);
    }
    assert_close(rc_big_magnitude(&p, x), 4096 * log2(1e-3), 1e-9);
    rc_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(doubles_come_back_unchanged),
        cmocka_unit_test(a_product_keeps_what_fma_shows_of_it),
        cmocka_unit_test(an_inverse_has_all_its_bits_far_outside_the_range_of_doubles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
