// What `compare` found changed, in text and JSON.
#pragma once

#include "cli/report/report.h"

void print_difference(Sink *sink, const Options *options, Job *job);
void write_difference_json(Sink *sink, Job *job);
