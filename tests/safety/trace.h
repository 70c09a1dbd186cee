/* The scenarios of traces. */
#ifndef TESTS_SAFETY_TRACE_H
#define TESTS_SAFETY_TRACE_H

void held_trace(void);
void symbols_and_trace(void);
void folded_estimate(void);
void gaps_in_time(void);

#endif
