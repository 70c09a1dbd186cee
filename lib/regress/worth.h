/* What each channel of the states is worth, from the products of one regression. */
#ifndef RC_REGRESS_WORTH_H
#define RC_REGRESS_WORTH_H

#include "regress/regression.h"

#include <rescap/channels.h>

enum {
    RC_WORTHS = RC_WORTH_BEST_ERROR + 1
};

typedef struct rc_ratings {
    size_t channels, nodes; /* node j of channel c is column j * channels + c of the states */
    double *lists[RC_WORTHS];
    size_t *order, chosen; /* of the best channels */
} rc_ratings;

/* Fills ratings that have their sizes, and room for a value of each channel in each list. The
 * whitening is centred, and has an even number of groups, from 4 to RC_MOST_GROUPS. */
rc_status rc_rate(rc_arena *arena, const rc_whitening *whitening, const rc_moments *moments,
                  const rc_options *options, rc_ratings *ratings);

#endif
