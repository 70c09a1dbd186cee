/* The course of a trial: its faults, its handles and its verdict. The library's calloc, free and
 * pthread_create come here by the linker's --wrap. */
#include "safety/trial.h"

#include "base/error.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

_Thread_local trial *current;

/* One attempt at one call. */
static _Thread_local struct {
    size_t first_argument, fatal_chance, chances, bytes, reports;
    bool struck;
    void *place; /* of the handle that it makes */
    int kind;
} attempt;

void complain(const char *what) {
    if (!current->complaint[0])
        snprintf(current->complaint, sizeof current->complaint, "%s %s", current->call, what);
}

bool strikes(fault kind) {
    if (current->fault != kind || attempt.chances++ != attempt.fatal_chance)
        return false;
    current->strikes++;
    return attempt.struck = true;
}

void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void __real_free(void *block), __wrap_free(void *block);
__typeof__(pthread_create) __real_pthread_create, __wrap_pthread_create;

void *__wrap_calloc(size_t count, size_t size) {
    const size_t cap = 1000000000;
    if (!current)
        return __real_calloc(count, size);
    if (strikes(NO_MEMORY) || count * size > cap - attempt.bytes)
        return NULL;
    attempt.bytes += count * size;
    current->blocks++;
    return __real_calloc(count, size);
}

void __wrap_free(void *block) {
    if (current && block)
        current->blocks--;
    __real_free(block);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *data) {
    fault kind = current ? current->fault : NO_FAULT;
    if (kind == NO_THREAD || (kind == FEW_THREADS && attempt.chances++ % 2)) {
        current->strikes++;
        return EAGAIN;
    }
    return __real_pthread_create(thread, attributes, start, data);
}

/* The BLAS and LAPACK call this for an illegal argument, NaN included. Their own prints or exits.
 */
void xerbla_(void);

void xerbla_(void) {
    complain("gives the BLAS or LAPACK an illegal argument");
}

int hear_progress(void *data, const char *stage, double fraction) {
    const size_t patience = 20; /* a spoiled count may rightly ask for years of work */
    (void)data;
    if (!stage || !*stage || !(fraction >= 0 && fraction <= 1))
        complain("reports a stage without a name, or a fraction outside [0, 1]");
    return strikes(CANCELLATION) ||
           (current->expected == ANY_RESULTS && fraction < 1e-3 && ++attempt.reports > patience);
}

void note(double value) {
    if (current->status != RC_SUCCESS)
        return;
    if (isnan(value))
        complain("gives a silent NaN");
    if (current->results == MOST_RESULTS)
        complain("gives more results than a trial holds");
    else
        current->result[current->results++] = value;
}

void note_values(const double *values, size_t count) {
    double digest = 0;
    for (size_t i = 0; i < count; i++)
        digest += isfinite(values[i]) ? values[i] / (count + i) : NAN;
    note(digest);
}

#define DEFINE(name)                                                                               \
    struct rc_##name **pass_new_##name(struct rc_##name **place) {                                 \
        attempt.kind = KIND_##name;                                                                \
        attempt.place = pass_pointer(place);                                                       \
        *place = attempt.place ? (void *)&attempt : NULL; /* must not be left there */             \
        return attempt.place;                                                                      \
    }
HANDLES(DEFINE)

static void adopt_handle(bool succeeded) {
    void *made;
    memcpy(&made, attempt.place, sizeof made);
    if (made == &attempt || succeeded != (made != NULL)) {
        complain("leaves a wrong value in the place of its handle");
        memset(attempt.place, 0, sizeof made);
    } else if (succeeded) {
        size_t i = current->handles++;
        current->handle[i].pointer = made;
        current->handle[i].kind = attempt.kind;
        if (current->lender && attempt.kind >= FIRST_IMMUTABLE)
            memcpy(attempt.place, &current->lender->handle[i].pointer, sizeof made);
    }
}

static void begin_attempt(size_t fatal_chance) {
    size_t first_argument = attempt.first_argument;
    memset(&attempt, 0, sizeof attempt);
    current->arguments = attempt.first_argument = first_argument;
    attempt.fatal_chance = fatal_chance;
    rc_set_message("%s", "");
}

bool begin_call(const char *name) {
    if (current->status != RC_SUCCESS)
        return false;
    current->call = name;
    attempt.first_argument = current->arguments;
    begin_attempt(0);
    return true;
}

bool end_attempt(rc_status status) {
    static const rc_status fitting[] = {[NO_MEMORY] = RC_ERROR_MEMORY,
                                        [CANCELLATION] = RC_ERROR_CANCELLED,
                                        [FAILING_CALLBACK] = RC_ERROR_CALLBACK};
    release_arguments(status == RC_SUCCESS);
    if (attempt.place)
        adopt_handle(status == RC_SUCCESS);
    if (status != RC_SUCCESS && !*rc_error_message())
        complain("fails without a message");
    if (attempt.struck && status == fitting[current->fault]) {
        size_t skipped = current->sparing ? attempt.fatal_chance / 4 : 0;
        begin_attempt(attempt.fatal_chance + skipped + 1);
        return true;
    }
    if (attempt.struck)
        complain("does not return the status of its fault");
    if (status != RC_SUCCESS && current->expected <= SAME_RESULTS)
        complain(rc_error_message());
    current->status = status;
    return false;
}

void start_trial(trial *t, const scenario *s) {
    current = t;
    t->scenario = s->name;
    s->run();
    current = NULL;
}

static void compare(const trial *reference) {
    /* Another layout may change the order of a sum; nothing else may change a bit. */
    double tolerance = current->expected == UNSPOILED ? 0 : 1e-9;
    bool same = current->results == reference->results;
    for (size_t i = 0; same && i < current->results; i++) {
        double got = current->result[i], wanted = reference->result[i];
        same = got == wanted || fabs(got - wanted) <= tolerance * fmax(1, fabs(wanted));
    }
    if (!same)
        complain("gives other results than it does undisturbed");
}

void print_trial(void) {
    if (!current)
        return;
    fprintf(stderr, "%s: %s", current->scenario,
            *current->complaint ? current->complaint : current->call);
    if (current->expected != UNSPOILED)
        fprintf(stderr, ", after %s got %s (argument %zu, variant %zu)", current->spoiled_call,
                current->spoiled, current->victim, current->variant);
    fputc('\n', stderr);
}

bool finish_trial(trial *t, const trial *reference) {
#define RELEASE(name)                                                                              \
    if (t->handle[i].kind == KIND_##name)                                                          \
        rc_##name##_free(t->handle[i].pointer);
    current = t;
    for (size_t i = 0; i < t->handles; i++) { /* bases first, which is the harder order */
        HANDLES(RELEASE)
    }
    t->call = "the scenario";
    if (t->blocks)
        complain("leaks");
    if (reference && t->status == RC_SUCCESS && t->expected != ANY_RESULTS)
        compare(reference);
    if (t->complaint[0])
        print_trial();
    current = NULL;
    return !t->complaint[0];
}
