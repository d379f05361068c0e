// The safetensors format: the length of a JSON header, the header, and the tensors' bytes one after another.
#include "onnx/module/module.h"
#include "onnx/proto/payload.h"

#include <cJSON.h>
#include <inttypes.h>

enum { WIDEST_ELEMENT = 64, HEADER_ALIGNMENT = 8 };

const char *safetensors_dtype(Element element) {
    static const char *const names[ELEMENT_COUNT] = {
        [ELEMENT_FLOAT] = "F32",
        [ELEMENT_DOUBLE] = "F64",
        [ELEMENT_FLOAT16] = "F16",
        [ELEMENT_BFLOAT16] = "BF16",
        [ELEMENT_INT8] = "I8",
        [ELEMENT_INT16] = "I16",
        [ELEMENT_INT32] = "I32",
        [ELEMENT_INT64] = "I64",
        [ELEMENT_UINT8] = "U8",
        [ELEMENT_UINT16] = "U16",
        [ELEMENT_UINT32] = "U32",
        [ELEMENT_UINT64] = "U64",
        [ELEMENT_BOOL] = "BOOL",
        [ELEMENT_COMPLEX64] = "C64",
        [ELEMENT_FLOAT8E4M3FN] = "F8_E4M3",
        [ELEMENT_FLOAT8E5M2] = "F8_E5M2",
        [ELEMENT_FLOAT8E4M3FNUZ] = "F8_E4M3FNUZ",
        [ELEMENT_FLOAT8E5M2FNUZ] = "F8_E5M2FNUZ",
        [ELEMENT_FLOAT8E8M0] = "F8_E8M0",
    };
    return names[element];
}

static cJSON *integers_json(Arena *arena, Ints integers) {
    cJSON *array = cJSON_CreateArray();
    EACH (integer, integers)
        cJSON_AddItemToArray(array, cJSON_CreateRaw(text(arena, "%" PRId64, *integer)));
    return array;
}

void write_safetensors(const Program *program, Output *output) {
    Arena *arena = program->analysis->arena;
    LIST(const Tensor *) order = {0};
    cJSON *header = cJSON_CreateObject(), *metadata = cJSON_AddObjectToObject(header, METADATA_KEY);
    // Hugging Face's loaders refuse metadata that names no format.
    cJSON_AddStringToObject(metadata, "format", "pt");
    cJSON_AddStringToObject(metadata, PRODUCER_KEY, PRODUCER);
    if (program->first_keys)
        cJSON_AddStringToObject(metadata, FIRST_KEYS_KEY, program->first_keys);
    EACH (weight, program->state)
        if (weight->first_key)
            cJSON_AddStringToObject(metadata, text(arena, FIRST_KEY_PREFIX "%s", weight->key), weight->first_key);
    int64_t offsets[2] = {0};
    // The widest elements come first, so that every tensor is aligned.
    for (int bits = WIDEST_ELEMENT; bits >= 8; bits /= 2)
        EACH (weight, program->state) {
            const Tensor *tensor = weight->tensor;
            if (element_info(tensor->element)->bits != bits)
                continue;
            offsets[0] = offsets[1];
            offsets[1] += tensor_bytes(tensor);
            cJSON *entry = cJSON_AddObjectToObject(header, weight->key);
            cJSON_AddStringToObject(entry, "dtype", safetensors_dtype(tensor->element));
            cJSON_AddItemToObject(entry, "shape", integers_json(arena, tensor->dims));
            cJSON_AddItemToObject(entry, "data_offsets", integers_json(arena, (Ints){offsets, 2}));
            PUSH(arena, order, tensor);
        }
    char *json = cJSON_PrintUnformatted(header);
    uint64_t length = (strlen(json) + HEADER_ALIGNMENT - 1) / HEADER_ALIGNMENT * HEADER_ALIGNMENT;
    output_write(output, &length, sizeof length);
    output_write(output, text(arena, "%-*s", (int)length, json), length);
    cJSON_free(json);
    cJSON_Delete(header);
    EACH (tensor, order)
        write_payload(program->analysis->model->document, output, *tensor);
}
