#ifndef COMMAND_READ_MARKET_H
#define COMMAND_READ_MARKET_H

#include "read/cells.h"
#include "read/entries.h"

bool is_market(span bytes);
matrix parse_market(const char *name, span text, bool transposed);

#endif
