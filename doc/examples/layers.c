/* The exact memory of four sequence models, each of 32 real states, and each made to remember about
 * 100 steps. */
#include <math.h>
#include <rescap/rescap.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    N = 32,
    WINDOW = 100,
    MODELS = 4
};

static void check(rc_status status) {
    if (status != RC_SUCCESS) {
        fprintf(stderr, "%s\n", rc_error_message());
        exit(1);
    }
}

static rc_system *stepped(rc_system *flow, double step) {
    rc_system *system;
    check(rc_system_with_step(&system, flow, step, RC_RULE_HOLD));
    rc_system_free(flow);
    return system;
}

static rc_system *dense(double a[N][N], const double c[N]) {
    rc_system *system;
    check(rc_system_linear(&system, &(rc_array){a[0], N, N, N, 1}, &(rc_array){c, N, 1, 1, 1}));
    return system;
}

/* HiPPO-LegS, in the time-invariant form that S4 uses. */
static rc_system *legs(void) {
    double a[N][N] = {0}, c[N];
    for (int i = 0; i < N; i++) {
        c[i] = sqrt(2 * i + 1);
        a[i][i] = -(i + 1);
        for (int j = 0; j < i; j++)
            a[i][j] = -c[i] * c[j];
    }
    return stepped(dense(a, c), 1.0 / WINDOW);
}

/* The Legendre memory unit of Voelker, Kajic and Eliasmith (2019). */
static rc_system *legendre_unit(void) {
    double a[N][N], c[N];
    for (int i = 0; i < N; i++) {
        c[i] = (2 * i + 1) * (i % 2 ? -1 : 1);
        for (int j = 0; j < N; j++)
            a[i][j] = (2 * i + 1) * (i < j || (i - j) % 2 == 0 ? -1 : 1);
    }
    return stepped(dense(a, c), 1.0 / WINDOW);
}

/* S4D-Lin, with its frequencies moved by half a step so that no pole is real. */
static rc_system *s4d(void) {
    double frequencies[N / 2];
    for (int n = 0; n < N / 2; n++)
        frequencies[n] = acos(-1) * (n + 0.5);
    rc_array real = {(double[]){-0.5}, N / 2, 1, 0, 0}, imaginary = {frequencies, N / 2, 1, 1, 1};
    rc_array ones = {(double[]){1}, N / 2, 1, 0, 0};
    rc_system *flow;
    check(rc_system_diagonal(&flow, &real, &imaginary, &ones, NULL));
    return stepped(flow, 1.0 / WINDOW);
}

static rc_system *delay_line(void) {
    rc_system *system;
    check(rc_linear_design(&system, N, N, 0));
    return system;
}

int main(void) {
    static const char *const names[] = {"HiPPO-LegS", "Legendre unit", "S4D-Lin", "Delay line"};
    static const size_t lags[] = {0, 10, 31, 50, 90, 110, 200, 400};
    rc_system *systems[] = {legs(), legendre_unit(), s4d(), delay_line()};
    rc_input *input;
    rc_options *options;
    check(rc_input_gaussian(&input, 1, 0, 1));
    check(rc_options_create(&options));
    check(rc_options_set_lags(options, 400));
    printf("%-13s %5s", "Lag", "total");
    for (size_t k = 0; k < sizeof lags / sizeof *lags; k++)
        printf(" %5zu", lags[k]);
    for (size_t m = 0; m < MODELS; m++) {
        rc_capacity *capacity;
        check(rc_capacity_exact(&capacity, systems[m], input, options));
        printf("\n%-13s %5.0f", names[m], rc_capacity_total(capacity, RC_CURVE_MEMORY));
        for (size_t k = 0; k < sizeof lags / sizeof *lags; k++)
            printf(" %5.3f", rc_capacity_values(capacity, RC_CURVE_MEMORY)[lags[k]]);
        rc_capacity_free(capacity);
        rc_system_free(systems[m]);
    }
    printf("\n");
    rc_options_free(options);
    rc_input_free(input);
    return 0;
}
