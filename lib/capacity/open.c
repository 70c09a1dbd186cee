/* When a total is given as "at least" its lower end. */
#include <rescap/capacity.h>

/* Up to this share of the bound, an interval pins the total down even if the bound is its end. */
static const double narrow_share = 0.05;

int rc_interval_is_open(double low, double high, double bound) {
    return high == bound && high - low > narrow_share * bound;
}
