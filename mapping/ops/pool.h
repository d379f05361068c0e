// The rules of pools, for their kin in other domains.
#pragma once

#include "onnx/registry/operator.h"

void infer_pool(Site *s);
void infer_global_pool(Site *s);
