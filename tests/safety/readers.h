/* The calls that read a result return no status, so a wrong argument must give NaN, NULL or 0. */
#ifndef TESTS_SAFETY_READERS_H
#define TESTS_SAFETY_READERS_H

#include "safety/trial.h"

/* Asserts that for NULL, and for each handle of a started trial. */
void misread_handles(const trial *t);

#endif
