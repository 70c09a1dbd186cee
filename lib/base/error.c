#include "base/error.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

static _Thread_local char message[512];
static _Thread_local rc_finding cause;
static _Thread_local bool has_cause;

void rc_set_message(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    has_cause = false;
}

void rc_set_finding(rc_finding finding) {
    cause = finding;
    has_cause = true;
}

const rc_finding *rc_error_finding(void) {
    return has_cause ? &cause : NULL;
}

const char *rc_error_message(void) {
    return message;
}

const char *rc_status_name(rc_status status) {
    static const char *const names[] = {
        [RC_SUCCESS] = "success",
        [RC_ERROR_ARGUMENT] = "invalid argument",
        [RC_ERROR_DATA] = "unusable data",
        [RC_ERROR_MEMORY] = "out of memory",
        [RC_ERROR_LIMIT] = "past a limit",
        [RC_ERROR_UNSTABLE] = "unstable",
        [RC_ERROR_ILL_CONDITIONED] = "ill-conditioned",
        [RC_ERROR_UNSUPPORTED] = "unsupported",
        [RC_ERROR_CALLBACK] = "callback failed",
        [RC_ERROR_CANCELLED] = "cancelled",
    };
    return (size_t)status < sizeof names / sizeof *names ? names[status] : "unknown status";
}

const char *rc_library_version(void) {
    return RC_PROJECT_VERSION;
}
