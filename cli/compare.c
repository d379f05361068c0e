#include "cli/run.h"

void run_compare(Run *run) {
    (void)run;
}
