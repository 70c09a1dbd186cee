/* The curve of each white channel of a system without state noise, from its cascade. */
#ifndef RC_LINEAR_CHANNELS_H
#define RC_LINEAR_CHANNELS_H

#include "linear/curves.h"
#include "linear/eigen.h"
#include "linear/layer.h"

/* Of a pair that its channels reach in full, and that is seen in full. Refuses an unstable one. The
 * error may be infinite. */
rc_status rc_channel_curves(rc_arena *arena, rc_pair pair, const rc_options *options,
                            rc_exact_curves *curves);

/* Of the stable layer of a system, observed or not. The error may be infinite, as it is if outputs
 * without noise depend on each other. */
rc_status rc_layer_curves(rc_arena *arena, const rc_system *system, const rc_layer *layer,
                          const rc_input *input, const rc_options *options,
                          rc_exact_curves *curves);

#endif
