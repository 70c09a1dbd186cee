/* Which channels of the states matter. */
#ifndef RESCAP_CHANNELS_H
#define RESCAP_CHANNELS_H

#include <rescap/capacity.h>

#ifdef __cplusplus
extern "C" {
#endif

/** With `nodes` = 1, an estimate of the memory or the IPC also rates each column of the states. A
 * trace's channel is rated with all its nodes. For states that rc_trace_fold has made, pass their
 * number of nodes. Default: 0, which rates nothing. */
RC_API rc_status rc_options_set_by_channel(rc_options *options, size_t nodes);

/** The importance of a channel: capacities summed over the lags of the memory curve, or over the
 * listed targets of the IPC. */
typedef enum rc_worth {
    RC_WORTH_ALONE = 0,       /**< by channel: its capacity with no other */
    RC_WORTH_ALONE_ERROR = 1, /**< the standard error of that */
    RC_WORTH_LOST = 2,        /**< by channel: how much the total falls without it */
    RC_WORTH_LOST_ERROR = 3,  /**< the standard error of that difference */
    RC_WORTH_BEST = 4,      /**< of the best 1, 2, ... channels, on rows not used to choose them */
    RC_WORTH_BEST_ERROR = 5 /**< the standard error of that */
} rc_worth;

/** One of those lists, borrowed from the result. Sets `*count` to its length. NULL and 0 unless the
 * channels were rated. The best channels end where the rows are too few to score more. */
RC_API const double *rc_capacity_worth(const rc_capacity *capacity, rc_worth worth, size_t *count);

/** The channels of RC_WORTH_BEST, in the order in which they were chosen: each adds the most to
 * those before it. Borrowed from the result. Sets `*count`. */
RC_API const size_t *rc_capacity_best_channels(const rc_capacity *capacity, size_t *count);

#ifdef __cplusplus
}
#endif
#endif
