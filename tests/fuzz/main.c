// libFuzzer's entry. EXERCISE names one of the functions in tests/unit/exercise.h.
#include "tests/unit/exercise.h"

#ifndef EXERCISE
#define EXERCISE exercise_pipeline
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    EXERCISE((Bytes){size, (const char *)data});
    return 0;
}
