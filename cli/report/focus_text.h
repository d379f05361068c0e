// What `inspect --node` prints for people.
#pragma once

#include "cli/report/report.h"

void print_focus(Sink *sink, const Options *options, Job *job);
