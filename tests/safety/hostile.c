/* Each argument of each call is spoiled in each way that arguments.c knows, one at a time. Each
 * result is also read in the wrong ways of readers.c.
 *
 * usage: hostile [SEED], which picks the elements to spoil */
#include "check.h"
#include "safety/readers.h"
#include "safety/trial.h"

static uint64_t seed;

static void spoil_every_argument(void **state) {
    const scenario *s = *state;
    trial reference = {0};
    start_trial(&reference, s);
    misread_handles(&reference);
    assert_true(finish_trial(&reference, NULL));
    size_t failures = 0;
    for (size_t victim = 1; victim <= reference.arguments; victim++)
        for (size_t variant = 0;; variant++) {
            trial spoiled = {.victim = victim, .variant = variant, .seed = seed};
            start_trial(&spoiled, s);
            failures += !finish_trial(&spoiled, &reference);
            if (spoiled.expected == UNSPOILED)
                break;
        }
    assert_int_equal(failures, 0);
}

static int say_where_it_crashed(void **state) {
    (void)state;
    print_trial();
    return 0;
}

int main(int count, char **words) {
    seed = count > 1 ? strtoull(words[1], NULL, 10) : seed;
    struct CMUnitTest *tests = calloc(scenario_count, sizeof *tests);
    size_t small = 0;
    for (size_t i = 0; tests && i < scenario_count; i++)
        if (!scenarios[i].large)
            tests[small++] = (struct CMUnitTest){scenarios[i].name, spoil_every_argument, NULL,
                                                 say_where_it_crashed, (void *)&scenarios[i]};
    int failures = !small || _cmocka_run_group_tests("hostile", tests, small, NULL, NULL);
    free(tests);
    return failures;
}
