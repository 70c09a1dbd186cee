/* Scenarios of recordings as they come from a laboratory. */
#ifndef TESTS_SAFETY_RECORDINGS_H
#define TESTS_SAFETY_RECORDINGS_H

void faulty_rows(void);
void repeated_trials(void);
void looped_input(void);
void uneven_trials(void);
void mixed_channels(void);
void faulty_stream(void);

#endif
