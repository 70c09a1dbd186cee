/* Output files, which appear whole or not at all, and never replace an input. */
#ifndef COMMAND_WRITE_OUTPUT_H
#define COMMAND_WRITE_OUTPUT_H

#include "arguments.h"

#include <stdio.h>

/* Whether a path is "-", an open file such as /dev/stderr, a pipe or a device, which are written
 * directly. */
bool is_stream(const char *path);

/* Before any work: refuses an output that is also an input or another output, or has no folder.
 * Returns whether one of them is "-", the standard output. */
bool check_outputs(const arguments *given);

/* The value of --plot, which must not promise another format than SVG; NULL if there is none. */
const char *get_plot_path(const arguments *given);

/* Opens a file that stays out of sight until publish_outputs(), and is removed by a failure. */
FILE *open_output(const char *path);

/* Gives all open outputs their names, once all are known to be whole. `durably` waits until they
 * are on the disk, so that what they were made from can be deleted. */
void publish_outputs(bool durably);

/* Removes the outputs that are not published yet. Safe in a signal handler. */
void remove_drafts(void);

#endif
