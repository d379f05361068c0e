#include "cli/process.h"
#include "cli/run.h"
#include "mapping/mapping.h"

int main(int count, char **arguments) {
    static Run run;
    guard_process();
    run.options = read_options(&run.arena, count, arguments);
    run.registry = builtin_registry();
    report_open(&run.report, &run.arena, &run.options);
    run.options.command->run(&run);
    int status = report_close(&run.report);
    registry_free(&run.registry);
    arena_free(&run.arena);
    return status;
}
