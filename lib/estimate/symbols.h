/* An input of tokens. */
#ifndef RC_ESTIMATE_SYMBOLS_H
#define RC_ESTIMATE_SYMBOLS_H

#include "base/arena.h"
#include "base/view.h"

enum {
    RC_MOST_POSITIONS = 8 /* in a target of tokens */
};

/* One channel. Its symbols are numbered from 0 in the order of their values. */
typedef struct rc_tokens {
    const uint32_t *ids; /* for each row; 0 where the value is missing */
    size_t symbols;
} rc_tokens;

/* Reads `series` as one channel of one-hot rows if it is that, and otherwise each column as ids.
 * `*scores` (packed column-major) stands for the tokens wherever numbers are needed: each symbol is
 * a point in (0, 1), so that the points are as uniform as they can be. Missing values stay NaN. */
rc_status rc_read_tokens(rc_arena *arena, rc_array series, rc_tokens **tokens, rc_array *scores);

#endif
