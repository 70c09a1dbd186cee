/* Failing with a message. */
#ifndef RC_BASE_ERROR_H
#define RC_BASE_ERROR_H

#include <rescap/finding.h>

/* Sets this thread's message. Workers have their own, so only the calling thread may fail. */
__attribute__((format(printf, 1, 2))) void rc_set_message(const char *format, ...);

/* Sets the message and evaluates to the status. */
#define RC_FAIL(status, ...) (rc_set_message(__VA_ARGS__), (status))

/* Adds to the message that was just set the finding behind it. */
void rc_set_finding(rc_finding finding);

/* Refuses a recording for a finding. */
#define RC_REFUSE(finding, ...)                                                                    \
    (rc_set_message(__VA_ARGS__), rc_set_finding(finding), RC_ERROR_DATA)

/* Returns a failure to the caller. For functions whose memory belongs to a caller's arena. */
#define RC_TRY(call)                                                                               \
    do {                                                                                           \
        rc_status rc_tried = (call);                                                               \
        if (rc_tried != RC_SUCCESS)                                                                \
            return rc_tried;                                                                       \
    } while (0)

/* Returns an error that names a NULL argument. */
#define RC_REQUIRE(pointer)                                                                        \
    do {                                                                                           \
        if (!(pointer))                                                                            \
            return RC_FAIL(RC_ERROR_ARGUMENT, "%s is NULL", #pointer);                             \
    } while (0)

/* Opens a constructor: requires the place of the new handle, and clears it. */
#define RC_REQUIRE_OUTPUT(handle)                                                                  \
    do {                                                                                           \
        RC_REQUIRE(handle);                                                                        \
        *(handle) = NULL;                                                                          \
    } while (0)

#endif
