/* The difference between two results. They are taken to be independent. */
#ifndef RESCAP_COMPARE_H
#define RESCAP_COMPARE_H

#include <rescap/capacity.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A difference with its 95% interval, whose ends are NaN if a result gives no error. This layout
 * is frozen. */
typedef struct rc_difference {
    double value, low, high;
} rc_difference;

/** The total of a curve in `result`, minus that in `reference`. */
RC_API rc_status rc_capacity_difference(const rc_capacity *result, const rc_capacity *reference,
                                        rc_curve curve, rc_difference *difference);

/** The same for one point of the curve, counted from 0, which both results must have. */
RC_API rc_status rc_capacity_point_difference(const rc_capacity *result,
                                              const rc_capacity *reference, rc_curve curve,
                                              size_t point, rc_difference *difference);

#ifdef __cplusplus
}
#endif
#endif
