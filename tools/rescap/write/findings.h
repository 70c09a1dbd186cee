/* What the library found in a recording, placed in the user's files. */
#ifndef COMMAND_WRITE_FINDINGS_H
#define COMMAND_WRITE_FINDINGS_H

#include "job_run.h"

/* Such as "dead-time". */
const char *fault_name(rc_fault kind);

/* A finding with the rows and the channel that it has before the command folds a trace. */
rc_finding as_given(const job_run *work, const rc_finding *found);

/* Where such a finding starts. `from` is NULL if no file holds it; `column` may be NO_COLUMN. */
origin finding_origin(const recording *read, const rc_finding *found);

/* Such as "run.csv, line 12, column 3 (x1)"; NULL if the finding has no particular place. */
const char *finding_place(const job_run *work, const rc_finding *found);

/* The rows that findings of these kinds cover; `kinds` has a bit for each rc_fault. */
size_t rows_covered(const job_run *work, unsigned kinds);

#endif
