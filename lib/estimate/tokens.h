/* The IPC under an input of tokens. A target is a set of positions, with all of its contrasts. */
#ifndef RC_ESTIMATE_TOKENS_H
#define RC_ESTIMATE_TOKENS_H

#include "estimate/ipc.h"
#include "estimate/symbols.h"

/* Refuses the options that a categorical basis cannot follow. */
rc_status rc_check_token_options(const rc_options *options);

/* As rc_ipc_run, for the problem's channels as `tokens`. Their polynomials must end at degree 1.
 * Tokens that depend on each other are refused. */
rc_status rc_ipc_run_tokens(rc_arena *arena, const rc_problem *problem, const rc_tokens *tokens,
                            rc_ipc *ipc);

#endif
