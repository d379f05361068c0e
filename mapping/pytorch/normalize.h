// The calls that normalizations share with their kin in other domains.
#pragma once

#include "onnx/annotate/call.h"

const char *write_layer_normalization(Call *c, Site *s);
const char *write_rms_normalization(Call *c, Site *s);
