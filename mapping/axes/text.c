// The axes of operators on text.
#include "mapping/axes/apart.h"

static const OpDef rows[] = {
    {"TfIdfVectorizer", AXES(leading_axes)},
    {"Tokenizer", AXES(every_axis), .domain = MICROSOFT_DOMAIN},
};

const Family text_axes = FAMILY(ONNX_DOMAIN, rows);
