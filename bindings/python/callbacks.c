/* The callbacks of the library, as calls into Python. cffi would write code for each at run time,
 * which fails where memory cannot be both writable and executable.
 *
 * A callback's data are an array of Python functions. The package hands over the few calls of
 * Python's stable ABI that are needed, so one build serves every version of Python. */
#define _POSIX_C_SOURCE 200809L
#include <rescap/status.h>

#include <math.h>
#include <time.h>

/* In the order of _INTERPRETER in _ffi.py. */
typedef struct interpreter {
    int (*take_lock)(void);
    void (*give_lock)(int state);
    void *(*call)(void *function, const char *format, ...);
    void (*release)(void *object);
    int (*handle_signals)(void);
    void (*fetch_error)(void **kind, void **value, void **traceback);
    void (*restore_error)(void *kind, void *value, void *traceback);
} interpreter;

RC_API void rc_python_start(const void *calls);
RC_API void rc_python_raise(void);
RC_API int rc_python_step(void *data, const double *state, const double *input, double *next);
RC_API int rc_python_map(void *data, const double *state, double *image);
RC_API int rc_python_second_map(void *data, const double *state, double *image);
RC_API int rc_python_progress(void *data, const char *stage, double fraction);
RC_API int rc_python_signals(void *data, const char *stage, double fraction);

static interpreter python;
static _Thread_local void *raised[3]; /* by a callback, until the library has returned */

void rc_python_start(const void *calls) {
    python = *(const interpreter *)calls;
}

/* Raises what a callback of this thread raised, if one did. The caller holds the lock. */
void rc_python_raise(void) {
    python.restore_error(raised[0], raised[1], raised[2]);
    raised[0] = raised[1] = raised[2] = NULL;
}

static int leave(int lock, int failed) {
    if (failed)
        python.fetch_error(&raised[0], &raised[1], &raised[2]);
    python.give_lock(lock);
    return failed;
}

static int leave_with(int lock, void *result) {
    python.release(result);
    return leave(lock, !result);
}

/* Passes on as many of the addresses as the format has letters. */
static int call_with(void *const *function, const char *format, const double *first,
                     const double *second, const double *third) {
    int lock = python.take_lock();
    return leave_with(
        lock, python.call(*function, format, (intptr_t)first, (intptr_t)second, (intptr_t)third));
}

int rc_python_step(void *data, const double *state, const double *input, double *next) {
    return call_with(data, "nnn", state, input, next);
}

int rc_python_map(void *data, const double *state, double *image) {
    return call_with(data, "nn", state, image, NULL);
}

int rc_python_second_map(void *data, const double *state, double *image) {
    return rc_python_map((void **)data + 1, state, image);
}

int rc_python_progress(void *data, const char *stage, double fraction) {
    int lock = python.take_lock();
    return leave_with(lock, python.call(*(void **)data, "sd", stage, fraction));
}

/* Lets Ctrl-C cancel. Taking the lock lasts 5 ms if another thread is busy, and a job reports
 * thousands of times, so this looks only ten times a second. */
int rc_python_signals(void *data, const char *stage, double fraction) {
    (void)data, (void)stage, (void)fraction;
    static _Thread_local double last;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    double now = (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
    if (fabs(now - last) < 0.1)
        return 0;
    last = now;
    int lock = python.take_lock();
    return leave(lock, python.handle_signals() != 0);
}
