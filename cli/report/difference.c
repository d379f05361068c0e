#include "cli/report/difference.h"

void print_difference(Sink *sink, const Options *options, Job *job) {
    (void)sink, (void)options, (void)job;
}
void write_difference_json(Sink *sink, Job *job) {
    (void)sink, (void)job;
}
