// What --fix did, for the report.
#pragma once

#include "onnx/base/list.h"
#include "onnx/base/rule.h"

typedef struct {
    RuleId rule;
    const char *action; // "sorted the nodes of 2 graphs".
} Repair;

typedef LIST(Repair) Repairs;
