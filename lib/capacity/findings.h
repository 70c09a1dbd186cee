/* A result's findings, and the notes that are written from them. */
#ifndef RC_CAPACITY_FINDINGS_H
#define RC_CAPACITY_FINDINGS_H

#include "capacity/result.h"

/* Copies the findings into a result that is otherwise complete, by kind, side and row. */
rc_status rc_report_findings(rc_capacity *result, const rc_finding *findings, size_t count);

#endif
