/* Status codes, error messages, and facts about the library itself. */
#ifndef RESCAP_STATUS_H
#define RESCAP_STATUS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define RC_API __attribute__((visibility("default")))
#else
#define RC_API
#endif

/** What a fallible call returns. The numbers never change. A call that fails sets the handle it
 * would have made to NULL, and leaves the handles it was given usable. */
typedef enum rc_status {
    RC_SUCCESS = 0,
    RC_ERROR_ARGUMENT = 1,        /**< NULL, a wrong shape, or a value out of range */
    RC_ERROR_DATA = 2,            /**< the data give no answer: NaN, constant, too short */
    RC_ERROR_MEMORY = 3,          /**< an allocation failed */
    RC_ERROR_LIMIT = 4,           /**< the request is past a stated limit */
    RC_ERROR_UNSTABLE = 5,        /**< a diverging system or a non-stationary process */
    RC_ERROR_ILL_CONDITIONED = 6, /**< no trustworthy answer at the precision available */
    RC_ERROR_UNSUPPORTED = 7,     /**< the call does not cover this kind of system or input */
    RC_ERROR_CALLBACK = 8,        /**< a callback of yours returned non-zero */
    RC_ERROR_CANCELLED = 9        /**< the progress callback asked to stop */
} rc_status;

/** A few words for a status. Static; never NULL. */
RC_API const char *rc_status_name(rc_status status);

/** Why the last failing call on this thread failed. Borrowed until this thread's next call. */
RC_API const char *rc_error_message(void);

/** The library's version, such as "1.2.0". Static. */
RC_API const char *rc_library_version(void);

/** The kernels in use: "avx512", "avx2" or "portable". They are the best that the processor has,
 * unless the environment variable RESCAP_ISA names a lower set when they are first needed. */
RC_API const char *rc_library_instruction_set(void);

#ifdef __cplusplus
}
#endif
#endif
