#include "onnx/run/session.h"

#include "onnx/base/limits.h"

#include <dlfcn.h>

static bool succeeds(Session *session, OrtStatus *status) {
    if (status)
        session->failure = session->api->GetErrorMessage(status);
    return !status;
}

#define CALL(function, ...) (!session->failure && succeeds(session, session->api->function(__VA_ARGS__)))

void load_library(Session *session, const char *library) {
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    const OrtApiBase *(*entry)(void) = handle ? dlsym(handle, "OrtGetApiBase") : NULL;
    if (!entry) {
        session->failure = handle ? "it is another library" : dlerror();
        return;
    }
    session->version = entry()->GetVersionString();
    session->api = entry()->GetApi(ORT_API_VERSION);
    if (!session->api)
        session->failure =
            text(session->arena, "it is release %s, and 1.%d or later is needed", session->version, ORT_API_VERSION);
}

// The optimizer is off: its faults are not the model's, and it would remove values that are to be compared.
void load_into_session(Session *session, const char *path) {
    OrtEnv *environment = NULL;
    OrtSessionOptions *options = NULL;
    (void)(CALL(CreateEnv, ORT_LOGGING_LEVEL_FATAL, "onnxvet", &environment) &&
           CALL(DisableTelemetryEvents, environment) && CALL(GetAllocatorWithDefaultOptions, &session->allocator) &&
           CALL(CreateSessionOptions, &options) && CALL(SetSessionLogSeverityLevel, options, ORT_LOGGING_LEVEL_FATAL) &&
           CALL(SetSessionGraphOptimizationLevel, options, ORT_DISABLE_ALL) && CALL(DisableCpuMemArena, options) &&
           CALL(CreateSession, environment, path, options, &session->model));
}

static void release_values(Session *session, OrtValue **values, size_t count) {
    for (size_t i = 0; i < count; i++)
        session->api->ReleaseValue(values[i]);
}

static OrtValue *tensor_to_runtime(Session *session, const Datum *tensor) {
    OrtValue *value = NULL;
    void *data = NULL;
    if (!CALL(CreateTensorAsOrtValue, session->allocator, tensor->dims.items, tensor->dims.count, (int)tensor->element,
              &value) ||
        !tensor->count)
        return value;
    if (tensor->element == ELEMENT_STRING) {
        const char **strings = NEW_ARRAY(session->arena, const char *, tensor->count);
        for (size_t i = 0; i < tensor->count; i++)
            strings[i] = tensor->strings[i].data;
        (void)CALL(FillStringTensor, value, strings, tensor->count);
    } else if (CALL(GetTensorMutableData, value, &data))
        memcpy(data, tensor->data, datum_bytes(tensor));
    return value;
}

static OrtValue *to_runtime(Session *session, const Datum *datum) {
    if (datum->kind == DATUM_TENSOR)
        return tensor_to_runtime(session, datum);
    OrtValue *value = NULL, **items = NEW_ARRAY(session->arena, OrtValue *, datum->count);
    for (size_t i = 0; i < datum->count; i++)
        items[i] = to_runtime(session, &datum->items[i]);
    (void)CALL(CreateValue, (const OrtValue *const *)items, datum->count,
               datum->kind == DATUM_MAP ? ONNX_TYPE_MAP : ONNX_TYPE_SEQUENCE, &value);
    release_values(session, items, datum->count);
    return value;
}

static void read_strings(Session *session, const OrtValue *value, Datum *tensor) {
    tensor->strings = NEW_ARRAY(session->arena, Bytes, tensor->count);
    for (size_t i = 0, length = 0; i < tensor->count && CALL(GetStringTensorElementLength, value, i, &length); i++) {
        char *string = arena_alloc(session->arena, length + 1, 1);
        if (CALL(GetStringTensorElement, value, length, i, string))
            tensor->strings[i] = (Bytes){length, string};
    }
}

static Datum tensor_from_runtime(Session *session, OrtValue *value) {
    OrtTensorTypeAndShapeInfo *info = NULL;
    int64_t sizes[MAX_RANK];
    int element = 0;
    size_t rank = 0;
    bool is_read = CALL(GetTensorTypeAndShape, value, &info) && CALL(GetTensorElementType, info, &element) &&
                   is_passable(element_of_code(element)) && CALL(GetDimensionsCount, info, &rank) && rank <= MAX_RANK &&
                   CALL(GetDimensions, info, sizes, rank);
    session->api->ReleaseTensorTypeAndShapeInfo(info);
    if (!is_read)
        return (Datum){DATUM_OTHER};
    Datum tensor = new_tensor_datum(session->arena, (Element)element, (Ints){sizes, rank});
    void *data = NULL;
    if (tensor.element == ELEMENT_STRING)
        read_strings(session, value, &tensor);
    else if (tensor.count && CALL(GetTensorMutableData, value, &data))
        memcpy(tensor.data, data, datum_bytes(&tensor));
    return tensor;
}

// It releases the value.
static Datum from_runtime(Session *session, OrtValue *value) {
    int is_there = 0, kind = 0;
    size_t count = 0;
    Datum datum = {DATUM_OTHER};
    if (!value || !CALL(HasValue, value, &is_there) || !is_there || !CALL(GetValueType, value, &kind))
        datum.kind = DATUM_ABSENT;
    else if (kind == ONNX_TYPE_TENSOR)
        datum = tensor_from_runtime(session, value);
    else if ((kind == ONNX_TYPE_SEQUENCE || kind == ONNX_TYPE_MAP) && CALL(GetValueCount, value, &count)) {
        datum = new_container_datum(session->arena, kind == ONNX_TYPE_MAP ? DATUM_MAP : DATUM_SEQUENCE, count);
        OrtValue *item = NULL;
        for (size_t i = 0; i < count && CALL(GetValue, value, (int)i, session->allocator, &item); i++)
            datum.items[i] = from_runtime(session, item);
    }
    session->api->ReleaseValue(value);
    return datum;
}

const Datum *run_session(Session *session, NamedData inputs, Names wanted) {
    const char **names = NEW_ARRAY(session->arena, const char *, inputs.count);
    OrtValue **fed = NEW_ARRAY(session->arena, OrtValue *, inputs.count);
    OrtValue **results = NEW_ARRAY(session->arena, OrtValue *, wanted.count);
    Datum *outputs = NEW_ARRAY(session->arena, Datum, wanted.count);
    for (size_t i = 0; i < inputs.count; i++) {
        names[i] = inputs.items[i].name;
        fed[i] = to_runtime(session, &inputs.items[i].datum);
    }
    if (CALL(Run, session->model, NULL, names, (const OrtValue *const *)fed, inputs.count, wanted.items, wanted.count,
             results))
        for (size_t i = 0; i < wanted.count; i++)
            outputs[i] = from_runtime(session, results[i]);
    release_values(session, fed, inputs.count);
    return outputs;
}
