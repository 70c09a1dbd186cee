/* rescap: what a driven dynamical system remembers, forecasts and computes. */
#ifndef RESCAP_RESCAP_H
#define RESCAP_RESCAP_H

#include <rescap/accumulator.h>
#include <rescap/array.h>
#include <rescap/capacity.h>
#include <rescap/channels.h>
#include <rescap/compare.h>
#include <rescap/filter.h>
#include <rescap/finding.h>
#include <rescap/input.h>
#include <rescap/ipc.h>
#include <rescap/linear.h>
#include <rescap/models.h>
#include <rescap/morphism.h>
#include <rescap/options.h>
#include <rescap/stability.h>
#include <rescap/states.h>
#include <rescap/status.h>
#include <rescap/system.h>
#include <rescap/task.h>
#include <rescap/times.h>
#include <rescap/trace.h>

#endif
