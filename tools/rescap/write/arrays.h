/* Arrays of samples, as .npy or else CSV. */
#ifndef COMMAND_WRITE_ARRAYS_H
#define COMMAND_WRITE_ARRAYS_H

#include "job_run.h"

/* Before any work: refuses a name for --save-input or --save-states that promises another format.
 */
void check_array_names(const arguments *given);

/* Writes the arrays that were measured, if the options ask for them. */
void save_arrays(const job_run *work);

#endif
