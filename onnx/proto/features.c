#include "onnx/proto/features.h"

#include "onnx/proto/message.h"

bool has_training_info(const Model *model) {
    return model->document->message->n_training_info > 0;
}

bool has_device_configurations(const Model *model) {
    return model->document->message->n_configuration > 0;
}

bool has_quantization_annotations(const Graph *graph) {
    return graph->message && graph->message->n_quantization_annotation > 0;
}
