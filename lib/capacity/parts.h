/* The totals of a recording's stretches and trials, beside the pooled one. */
#ifndef RC_CAPACITY_PARTS_H
#define RC_CAPACITY_PARTS_H

#include "capacity/measure.h"

/* Adds the totals of the trials if their levels differ. If the input's level wanders, or the
 * recording is restless and its stretches disagree, adds their totals and a finding. */
rc_status rc_compare_parts(rc_recording *recording, rc_estimate estimate, rc_capacity *result);

/* Whether a difference between two totals near `total`, with this standard error, shows a drift. */
bool rc_shows_drift(double difference, double error, double total);

#endif
