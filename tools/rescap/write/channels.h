/* What each channel of the states is worth. Each of these does nothing without --by-channel. */
#ifndef COMMAND_WRITE_CHANNELS_H
#define COMMAND_WRITE_CHANNELS_H

#include "write/results.h"

void report_channels(FILE *file, const job_run *work);
void put_channels_json(FILE *file, const job_run *work);

/* These two need it. */
void write_channels_csv(FILE *file, const job_run *work);
void plot_channels(FILE *file, const job_run *work);

#endif
