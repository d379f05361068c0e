#include "cli/verify.h"

#include "cli/process.h"
#include "onnx/base/path.h"
#include "onnx/run/libraries.h"
#include "onnx/run/tensor_file.h"
#include "onnx/syntax/syntax.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#define RUNTIME_VARIABLE "ONNXVET_RUNTIME"

enum { USUAL_PATIENCE = 300, LISTED_INPUTS = 20 };

static double read_tolerance(const char *argument) {
    if (!argument)
        return -1;
    char *end;
    double share = strtod(argument, &end);
    if (end == argument || (*end && !same_text(end, "%")) || !isfinite(share) || share < 0)
        usage_error("--tolerance %s: write a share of the largest element, such as 0.001, 1e-3 or 0.1%%", argument);
    return *end ? share / 100 : share;
}

static int64_t read_number(const char *flag, const char *argument, int64_t least, int64_t usual) {
    if (argument && (!parse_count(argument, &usual) || usual < least || usual > INT32_MAX))
        usage_error("%s %s: write a whole number from %d to %d", flag, argument, (int)least, INT32_MAX);
    return usual;
}

static void use_named_library(Arena *arena, Engine *engine, const char *source, const char *path) {
    engine->library = resolved_path(arena, path);
    const char *failure = engine->library ? try_engine(arena, engine) : strerror(errno);
    if (failure)
        usage_error("%s %s: cannot load it as ONNX Runtime's library, libonnxruntime.so: %s", source, path, failure);
}

static void find_library(Arena *arena, Engine *engine) {
    const char *objection = NULL;
    Names libraries = runtime_libraries(arena);
    EACH (library, libraries) {
        engine->library = *library;
        const char *failure = try_engine(arena, engine);
        if (!failure)
            return;
        if (!objection && **library == '/')
            objection = text(arena, " (%s does not serve: %s)", *library, failure);
    }
    usage_error("running models needs ONNX Runtime, and none was found%s; run 'pip install onnxruntime' in the active "
                "Python environment, or name its libonnxruntime.so with --runtime or " RUNTIME_VARIABLE,
                objection ? objection : "");
}

static Engine find_engine(Arena *arena, const Options *options) {
    Engine engine = {.patience = read_number("--timeout", options->timeout, 1, USUAL_PATIENCE)};
    const char *variable = getenv(RUNTIME_VARIABLE);
    if (!can_load_libraries())
        usage_error("this onnxvet is a static program, which cannot load ONNX Runtime; use the wheel or the Debian "
                    "package, or build it with 'make'");
    if (options->runtime)
        use_named_library(arena, &engine, "--runtime", options->runtime);
    else if (variable && *variable)
        use_named_library(arena, &engine, RUNTIME_VARIABLE, variable);
    else
        find_library(arena, &engine);
    return engine;
}

// A name and a path may both hold the sign, so it is the first one that a file follows.
static const char *separator_of(const char *argument) {
    const char *first = strchr(argument, '=');
    for (const char *sign = first; sign; sign = strchr(sign + 1, '='))
        if (access(sign + 1, F_OK) == 0)
            return sign;
    return first;
}

static NamedDatum read_given(Run *run, const char *argument) {
    const char *sign = separator_of(argument);
    if (!sign || sign == argument || !sign[1])
        usage_error("--input %s: write NAME=FILE, with a .npy or .pb file%s", argument,
                    run->options.command->bit == CONVERT ? "; to cut the model, write --inputs" : "");
    NamedDatum given = {text_copy(&run->arena, argument, (size_t)(sign - argument))};
    const char *path = sign + 1;
    enter_settings(&run->ledger, path, "an input that is given");
    Document contents = {0};
    int error = document_read(&contents, path);
    if (error)
        usage_error("cannot read %s: %s", path, strerror(error));
    const char *fault = parse_tensor_file(&run->arena, contents.file, &given.datum);
    document_free(&contents);
    if (fault)
        usage_error("--input %s: %s %s", given.name, path, fault);
    return given;
}

static void refuse_idle_options(const Options *options) {
    const char *idle = options->feeds.count ? "--input"
                       : options->tolerance ? "--tolerance"
                       : options->seed      ? "--seed"
                       : options->timeout   ? "--timeout"
                       : options->runtime   ? "--runtime"
                                            : NULL;
    if (idle && options->command->bit == CONVERT)
        usage_error("%s needs --verify%s", idle, options->feeds.count ? "; to cut the model, write --inputs" : "");
    if (idle)
        usage_error("%s needs --run", idle);
}

Verification *prepare_verification(Run *run) {
    const Options *options = &run->options;
    if (!options->runs_models) {
        refuse_idle_options(options);
        return NULL;
    }
    Verification *request = NEW(&run->arena, Verification);
    request->tolerance = read_tolerance(options->tolerance);
    request->seed = (uint64_t)read_number("--seed", options->seed, 0, 0);
    EACH (argument, options->feeds) {
        NamedDatum given = read_given(run, *argument);
        if (datum_named(request->given, given.name))
            usage_error("--input names '%s' twice", given.name);
        PUSH(&run->arena, request->given, given);
    }
    request->engine = find_engine(&run->arena, options);
    return request;
}

const char *loadable_file(const Job *job) {
    return is_stream(job->path) || is_text_syntax(job->path, job->document.file) ? NULL : job->path;
}

_Noreturn static void refuse_name(Arena *arena, const Analysis *analysis, const char *name) {
    Names names = {0};
    EACH (input, analysis->model->graph->inputs)
        if (!(*input)->tensor && names.count < LISTED_INPUTS)
            PUSH(arena, names, text(arena, "%.200s", (*input)->name));
    if (names.count)
        choose(arena, "--input: no input is named", text(arena, "%s", name), names);
    usage_error("--input: no input is named '%s'", name);
}

static void check_given(Arena *arena, const Verification *request, const NamedDatum *given) {
    bool is_taken = false;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const Subject *subject = &request->models[role];
        const Value *input = input_called(subject->analysis, given->name);
        const char *misfit = input ? misfit_of_input(arena, subject->analysis, input, &given->datum) : NULL;
        if (misfit)
            usage_error("--input %s does not fit %s: the file %s", given->name, subject->label, misfit);
        is_taken |= input != NULL;
    }
    if (!is_taken)
        refuse_name(arena, request->models[AFTER].analysis, given->name);
}

void verify_job(Job *job, Verification *request, Subject before, Subject after) {
    request->models[BEFORE] = before;
    request->models[AFTER] = after;
    EACH (given, request->given)
        check_given(&job->arena, request, given);
    show_progress("running both models in ONNX Runtime %s", request->engine.version);
    job->agreement = verify_models(&job->arena, request, &job->findings);
}
