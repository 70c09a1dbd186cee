/* Running a scenario, which is a short run of public calls, under a plan of what goes wrong.
 *
 * Every argument of a CALL passes through a function chosen by its type. Arrays reach the library
 * in read-only pages of their own, which end at a guard page and vanish after the call. Buffers
 * arrive full of NaN, and what is written to them joins the trial's results. New handles are freed
 * when the trial ends. Once a call has failed, the remaining ones are skipped. */
#ifndef TESTS_SAFETY_TRIAL_H
#define TESTS_SAFETY_TRIAL_H

#include <rescap/rescap.h>
#include <stdbool.h>

typedef struct scenario {
    const char *name;
    void (*run)(void);
    bool large; /* enough to start threads, ours and the BLAS's */
} scenario;

extern const scenario scenarios[];
extern const size_t scenario_count;

/* A call meets its fault at the first chance, is repeated to meet it at the second, and so on until
 * it gets through (as in SQLite's tests). Threads differ: their failure must not show at all. */
typedef enum fault {
    NO_FAULT,
    NO_MEMORY,
    CANCELLATION,
    FAILING_CALLBACK,
    NO_THREAD,
    FEW_THREADS
} fault;

/* What must come of a spoiled argument. A NaN among the results is wrong in any case. */
typedef enum outcome {
    UNSPOILED,
    SAME_RESULTS,
    SAME_OR_ERROR,
    ANY_RESULTS
} outcome;

enum {
    MOST_RESULTS = 1024,
    MOST_HANDLES = 64
};

typedef struct trial {
    /* The plan. */
    fault fault;
    bool sparing;               /* skips ever more of a call's later chances */
    size_t victim, variant;     /* the argument to spoil, counting from 1, and the way */
    uint64_t seed;              /* picks the element to spoil */
    const struct trial *lender; /* a started trial whose immutable handles stand in for our own */

    /* What happened. */
    size_t arguments, strikes, blocks, results, handles;
    outcome expected;
    rc_status status;
    const char *scenario, *call, *spoiled_call;
    char spoiled[80], complaint[700];
    double result[MOST_RESULTS];
    struct {
        void *pointer;
        int kind;
    } handle[MOST_HANDLES];
} trial;

/* Runs the scenario on this thread. Uses no cmocka, so any thread or child process may call it. */
void start_trial(trial *t, const scenario *s);

/* Frees the handles, and compares with the undisturbed `reference`, unless that is NULL. Prints
 * what is wrong, if anything is, and then returns false. */
bool finish_trial(trial *t, const trial *reference);

/* Says which call is under way on this thread, for when it has crashed. */
void print_trial(void);

/* For scenarios. */

/* Arguments whose elements are spoiled too. They arrive as plain pointers. */
typedef struct index_list {
    const size_t *values;
    size_t count;
} index_list;

typedef struct task_list {
    const char *text;
} task_list;

#define LIST(...)                                                                                  \
    ((index_list){(size_t[]){__VA_ARGS__}, sizeof((size_t[]){__VA_ARGS__}) / sizeof(size_t)})
#define TASKS(text) ((task_list){text})

#define CALL(function, ...)                                                                        \
    for (bool again = begin_call(#function); again;)                                               \
    again = end_attempt(__extension__ function(EACH(__VA_ARGS__)))

void note(double value);
void note_values(const double *values, size_t count);
void complain(const char *what);
bool strikes(fault kind);
int hear_progress(void *data, const char *stage, double fraction);

/* The workings of CALL. An array or a buffer given by value is passed as a plain pointer. */

#define PASS(x)                                                                                    \
    _Generic((x), double: pass_number, int: pass_count, unsigned: pass_count, size_t: pass_count,  \
             rc_array *: pass_array, rc_array: pass_values, rc_sparse *: pass_sparse,              \
             index_list: pass_list, task_list: pass_tasks,                                         \
             rc_buffer *: pass_buffer, rc_buffer: pass_room, rc_options **: pass_new_options,      \
             rc_input **: pass_new_input, rc_system **: pass_new_system,                           \
             rc_filter **: pass_new_filter, rc_capacity **: pass_new_capacity,                     \
             rc_accumulator **: pass_new_accumulator,                                              \
             rc_controllability **: pass_new_controllability, rc_trace **: pass_new_trace, default: pass_pointer)(x)
#define PASS2(x, ...) PASS(x), PASS(__VA_ARGS__)
#define PASS3(x, ...) PASS(x), PASS2(__VA_ARGS__)
#define PASS4(x, ...) PASS(x), PASS3(__VA_ARGS__)
#define PASS5(x, ...) PASS(x), PASS4(__VA_ARGS__)
#define PASS6(x, ...) PASS(x), PASS5(__VA_ARGS__)
#define PASS7(x, ...) PASS(x), PASS6(__VA_ARGS__)
#define PASS8(x, ...) PASS(x), PASS7(__VA_ARGS__)
#define NINTH(a, b, c, d, e, f, g, h, ninth, ...) ninth
#define EACH(...)                                                                                  \
    NINTH(__VA_ARGS__, PASS8, PASS7, PASS6, PASS5, PASS4, PASS3, PASS2, PASS, )(__VA_ARGS__)

#define HANDLES(X)                                                                                 \
    X(options) X(filter) X(accumulator) X(input) X(system) X(capacity) X(controllability) X(trace)
#define DECLARE(name) rc_##name **pass_new_##name(rc_##name **place);
HANDLES(DECLARE)
#undef DECLARE

#define KIND(name) KIND_##name,
enum {
    HANDLES(KIND) FIRST_IMMUTABLE = KIND_input
};
#undef KIND

bool begin_call(const char *name);
bool end_attempt(rc_status status);
double pass_number(double value);
size_t pass_count(size_t count);
void *pass_pointer(const void *pointer);
const rc_array *pass_array(const rc_array *array);
const double *pass_values(rc_array array);
const rc_sparse *pass_sparse(const rc_sparse *matrix);
const size_t *pass_list(index_list list);
const char *pass_tasks(task_list tasks);
const rc_buffer *pass_buffer(const rc_buffer *shape);
double *pass_room(rc_buffer shape);

/* Between trial.c and arguments.c. */

extern _Thread_local trial *current;

/* Notes what a successful call wrote to its buffers, and unmaps its arguments. */
void release_arguments(bool succeeded);

#endif
