// Stands in for libonnxruntime, and fails as soon as a model is to be loaded. It needs no C library.
#include "schemas/onnxruntime_api.h"

static OrtStatus *fail(int level, const char *name, OrtEnv **environment) {
    (void)level, (void)name, (void)environment;
#ifdef HANGS
    for (volatile int forever = 1; forever;)
        continue;
#endif
    __builtin_trap();
}

static const OrtApi *get_api(uint32_t version) {
    static const OrtApi api = {.CreateEnv = fail};
#ifdef IS_OLD
    version = 0;
#endif
    return version ? &api : NULL;
}

static const char *get_version(void) {
    return "0.1";
}

const OrtApiBase *OrtGetApiBase(void) {
    static const OrtApiBase base = {get_api, get_version};
    return &base;
}
