// A location, as findings and inspections both write it.
#include "cli/report/report.h"

cJSON *location_json(const Location *at) {
    cJSON *object = cJSON_CreateObject();
    add_string(object, "graph", at->graph);
    if (at->op_type)
        add_integer(object, "node_index", (int64_t)at->node_index);
    add_string(object, "node_name", at->node_name);
    add_string(object, "op_type", at->op_type);
    add_string(object, "value", at->value);
    add_string(object, "module", at->module);
    add_string(object, "module_class", at->module_class);
    add_string(object, "source", at->source);
    if (at->line) {
        add_integer(object, "line", (int64_t)at->line);
        add_integer(object, "column", (int64_t)at->column);
    }
    return object;
}
