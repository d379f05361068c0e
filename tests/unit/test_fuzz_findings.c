// Inputs that once crashed or hung. Each must run to its end, which `make sanitize` holds to ASan and UBSan too.
#include "tests/unit/exercise.h"
#include "tests/unit/files.h"
#include "tests/unit/support.h"

#include <glob.h>

typedef struct {
    const char *pattern;
    void (*exercise)(Bytes);
} Inputs;

static const Inputs inputs[] = {
    {"tests/fuzz/findings/wire-*", exercise_wire},
    {"tests/fuzz/findings/text-*", exercise_text},
    {"tests/fuzz/findings/files-*", exercise_files},
    {"tests/fuzz/findings/pipeline-*", exercise_whole_pipeline},
    {"examples/custom/*.json", exercise_files},
    {"examples/*.onnx", exercise_whole_pipeline},
    {"tests/fuzz/findings/baseline-*", exercise_baseline},
    {"tests/fuzz/baselines/*.json", exercise_baseline},
    {"tests/fuzz/findings/tensor-*", exercise_tensor},
};

static void replay(void **state) {
    const Inputs *row = *state;
    glob_t found = {0};
    int status = glob(row->pattern, 0, NULL, &found);
    assert_true(status == 0 || (status == GLOB_NOMATCH && starts_with(row->pattern, "tests/fuzz")));
    for (size_t i = 0; i < found.gl_pathc; i++) {
        Arena arena = {0};
        print_message("%s\n", found.gl_pathv[i]);
        row->exercise(read_file(&arena, found.gl_pathv[i]));
        arena_free(&arena);
    }
    globfree(&found);
}

int main(void) {
    return RUN_ROWS(inputs, replay);
}
