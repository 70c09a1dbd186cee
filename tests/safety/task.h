/* The scenarios of tasks, of rated channels and of comparisons. */
#ifndef TESTS_SAFETY_TASK_H
#define TESTS_SAFETY_TASK_H

#include <rescap/capacity.h>

void read_tasks(const rc_capacity *result);

void named_tasks(void);
void own_tasks(void);
void rated_channels(void);
void differences(void);

#endif
