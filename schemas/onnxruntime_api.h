// Part of the C API of ONNX Runtime 1.15.1 (https://onnxruntime.ai, MIT). Written by derive_c_api.py.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    ORT_API_VERSION = 15,
    ORT_LOGGING_LEVEL_FATAL = 4,
    ORT_DISABLE_ALL = 0,
    ONNX_TYPE_TENSOR = 1,
    ONNX_TYPE_SEQUENCE = 2,
    ONNX_TYPE_MAP = 3,
};

typedef struct OrtAllocator OrtAllocator;
typedef struct OrtApi OrtApi;
typedef struct OrtApiBase OrtApiBase;
typedef struct OrtEnv OrtEnv;
typedef struct OrtRunOptions OrtRunOptions;
typedef struct OrtSession OrtSession;
typedef struct OrtSessionOptions OrtSessionOptions;
typedef struct OrtStatus OrtStatus;
typedef struct OrtTensorTypeAndShapeInfo OrtTensorTypeAndShapeInfo;
typedef struct OrtValue OrtValue;

struct OrtApiBase {
    const OrtApi *(*GetApi)(uint32_t);
    const char *(*GetVersionString)(void);
};

struct OrtApi {
    void (*before_GetErrorMessage[2])(void);
    const char *(*GetErrorMessage)(const OrtStatus *);
    OrtStatus *(*CreateEnv)(int, const char *, OrtEnv **);
    void (*before_DisableTelemetryEvents[2])(void);
    OrtStatus *(*DisableTelemetryEvents)(const OrtEnv *);
    OrtStatus *(*CreateSession)(const OrtEnv *, const char *, const OrtSessionOptions *, OrtSession **);
    void (*before_Run[1])(void);
    OrtStatus *(*Run)(OrtSession *, const OrtRunOptions *, const char *const *, const OrtValue *const *, size_t, const char *const *, size_t, OrtValue **);
    OrtStatus *(*CreateSessionOptions)(OrtSessionOptions **);
    void (*before_DisableCpuMemArena[8])(void);
    OrtStatus *(*DisableCpuMemArena)(OrtSessionOptions *);
    void (*before_SetSessionLogSeverityLevel[2])(void);
    OrtStatus *(*SetSessionLogSeverityLevel)(OrtSessionOptions *, int);
    OrtStatus *(*SetSessionGraphOptimizationLevel)(OrtSessionOptions *, int);
    void (*before_CreateTensorAsOrtValue[24])(void);
    OrtStatus *(*CreateTensorAsOrtValue)(OrtAllocator *, const int64_t *, size_t, int, OrtValue **);
    void (*before_GetTensorMutableData[2])(void);
    OrtStatus *(*GetTensorMutableData)(OrtValue *, void **);
    OrtStatus *(*FillStringTensor)(OrtValue *, const char *const *, size_t);
    void (*before_GetTensorElementType[7])(void);
    OrtStatus *(*GetTensorElementType)(const OrtTensorTypeAndShapeInfo *, int *);
    OrtStatus *(*GetDimensionsCount)(const OrtTensorTypeAndShapeInfo *, size_t *);
    OrtStatus *(*GetDimensions)(const OrtTensorTypeAndShapeInfo *, int64_t *, size_t);
    void (*before_GetTensorTypeAndShape[2])(void);
    OrtStatus *(*GetTensorTypeAndShape)(const OrtValue *, OrtTensorTypeAndShapeInfo **);
    void (*before_GetValueType[1])(void);
    OrtStatus *(*GetValueType)(const OrtValue *, int *);
    void (*before_GetAllocatorWithDefaultOptions[10])(void);
    OrtStatus *(*GetAllocatorWithDefaultOptions)(OrtAllocator **);
    void (*before_GetValue[1])(void);
    OrtStatus *(*GetValue)(const OrtValue *, int, OrtAllocator *, OrtValue **);
    OrtStatus *(*GetValueCount)(const OrtValue *, size_t *);
    OrtStatus *(*CreateValue)(const OrtValue *const *, size_t, int, OrtValue **);
    void (*before_ReleaseValue[13])(void);
    void (*ReleaseValue)(OrtValue *);
    void (*before_ReleaseTensorTypeAndShapeInfo[2])(void);
    void (*ReleaseTensorTypeAndShapeInfo)(OrtTensorTypeAndShapeInfo *);
    void (*before_GetStringTensorElementLength[27])(void);
    OrtStatus *(*GetStringTensorElementLength)(const OrtValue *, size_t, size_t *);
    OrtStatus *(*GetStringTensorElement)(const OrtValue *, size_t, size_t, void *);
    void (*before_HasValue[63])(void);
    OrtStatus *(*HasValue)(const OrtValue *, int *);
};
