#include "regress/chance.h"
#include "check.h"

/* For 2m degrees of freedom the tail is a Poisson sum; for one it is erfc. */
TEST(quantiles_invert_the_closed_form_tails) {
    for (int decades = 0; decades < 13; decades++) {
        double p = 0.5 * pow(0.1, decades);
        assert_close(erfc(sqrt(rc_chi_squared_quantile(1, p) / 2)), p, 1e-8 * p);
        for (int m = 1; m < 700; m *= 5) {
            double x = rc_chi_squared_quantile(2 * m, p) / 2, tail = 0;
            for (int k = 0; k < m; k++)
                tail += exp(k * log(x) - x - lgamma(k + 1));
            assert_close(tail, p, 1e-8 * p);
        }
    }
}

/* With weights 1, 1, w, w the sum is that of two exponentials. */
TEST(a_mixtures_tail_is_near_the_true_one) {
    for (int step = 1; step < 4; step++) {
        double w = pow(0.4, step);
        rc_mixture m = {2 + 2 * w, 2 + 2 * w * w, 2 + 2 * w * w * w};
        double x = m.sum * rc_mixture_excess(m, 1e-5);
        assert_between((exp(-x / 2) - w * exp(-x / 2 / w)) / (1 - w), 0.8e-5, 1.5e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_invert_the_closed_form_tails),
        cmocka_unit_test(a_mixtures_tail_is_near_the_true_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
