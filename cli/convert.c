#include "onnx/convert/convert.h"
#include "cli/verify.h"
#include "onnx/proto/import.h"

#include <inttypes.h>

static void check_opset(Run *run, Registry *registry, Opsets earlier, Opset opset) {
    const Domain *domain = builtin_domain(opset.domain);
    int lowest = same_text(opset.domain, ONNX_DOMAIN) ? LOWEST_TARGET_OPSET : 1;
    if (!domain)
        choose(&run->arena, "--opset names no known domain:", opset.domain, registry_domains(registry, &run->arena));
    else if (opset.version < lowest || opset.version > domain->newest_opset)
        usage_error("--opset: %s can go to opset %d up to %d, not to %" PRId64, opset.domain, lowest,
                    domain->newest_opset, opset.version);
    if (find_opset(earlier, opset.domain))
        usage_error("--opset names %s twice", opset.domain);
}

static Element read_precision(Run *run) {
    static const Element elements[] = {ELEMENT_FLOAT16, ELEMENT_FLOAT};
    const Options *options = &run->options;
    if (options->precision)
        return elements[choose(&run->arena, "no precision", options->precision, words_of(&run->arena, PRECISIONS))];
    if (options->convert_io || options->kept_precision.count)
        usage_error("%s needs --precision", options->convert_io ? "--convert-io" : "--keep-precision");
    return ELEMENT_UNKNOWN;
}

static Names read_skips(Run *run, const Registry *registry) {
    if (!run->options.skips.count)
        return (Names){0};
    if (!run->options.simplify)
        usage_error("--skip needs --simplify");
    Names skipped = {0}, known = pattern_names(&run->arena, registry);
    EACH (argument, run->options.skips)
        for (char *rest = (char *)text(&run->arena, "%s", *argument); rest;)
            PUSH(&run->arena, skipped, known.items[choose(&run->arena, "no pattern", strsep(&rest, ","), known)]);
    return skipped;
}

static Goal read_goal(Run *run) {
    const Options *options = &run->options;
    Settings *settings = settings_for(&run->settings, options->operands.items[0]);
    Goal goal = {.targets = settings->targets,
                 .standard = options->standard,
                 .inline_functions = options->inline_functions,
                 .refresh_shapes = options->refresh_shapes,
                 .strip_metadata = options->strip_metadata,
                 .drop_unused_imports = options->drop_unused_imports,
                 .simplify = options->simplify,
                 .skipped = read_skips(run, &settings->registry),
                 .precision = read_precision(run),
                 .converts_io = options->convert_io,
                 .kept_precision = options->kept_precision,
                 .fix = options->fix,
                 .cut = {options->inputs, options->outputs},
                 .shapes = read_input_shapes(run)};
    if (options->embed_data && options->external_data)
        usage_error("give --embed-data or --external-data, not both");
    EACH (argument, options->opsets) {
        Opset opset = read_opset(&run->arena, *argument, ONNX_DOMAIN);
        check_opset(run, &settings->registry, goal.opsets, opset);
        PUSH(&run->arena, goal.opsets, opset);
    }
    int64_t version = 0;
    if (options->ir_version &&
        (!parse_count(options->ir_version, &version) || version < OLDEST_IR_VERSION || version > NEWEST_IR_VERSION))
        usage_error("--ir-version %s: give a number from %d to %d", options->ir_version, OLDEST_IR_VERSION,
                    NEWEST_IR_VERSION);
    goal.ir_version = (int)version;
    if (!goal.opsets.count && !goal.targets.count && !version && !goal.standard && !goal.inline_functions &&
        !goal.refresh_shapes && !goal.simplify && !goal.precision && !goal.strip_metadata &&
        !goal.drop_unused_imports && !options->external_data && !options->embed_data && !options->dims.count &&
        !mends_faults(&goal) && !goal.shapes.count)
        usage_error("convert needs to know what to change, such as --fix, --opset N or --target NAME; see 'onnxvet "
                    "convert --help'");
    return goal;
}

// The conversion has used up the input, so it is read again from the same bytes, and given only what it needs to run.
static void verify_conversion(Job *job, const Goal *goal, Verification *request) {
    Arena arena = {0};
    Document document = {0};
    Findings findings = {.ignored = job->findings.ignored, .keeps_errors = true};
    Registry *registry = &job->settings->registry;
    Goal mending = {.fix = goal->fix, .cut = goal->cut};
    document_parse(&document, job->path, job->document.file, &findings);
    CheckOptions options = {.will_move_weights = true};
    Analysis *input = check_model(import_model(&arena, &document), registry, options, &findings);
    if (goal->refresh_shapes && has_errors(&findings)) {
        findings_free(&findings);
        findings = (Findings){.ignored = job->findings.ignored, .keeps_errors = true};
        options.ignore_declared_shapes = mending.refresh_shapes = true;
        input = check_model(import_model(&arena, &document), registry, options, &findings);
    }
    bool is_mended = mends_faults(&mending) || mending.refresh_shapes;
    if (is_mended)
        convert_model(&input, &mending, &findings);
    if (has_errors(&findings))
        findings_add(&job->findings, (Finding){.rule = RULE_COMPARE_UNVERIFIED,
                                               .message = "not verified: the original has errors, and cannot run"});
    else
        verify_job(job, request, (Subject){input, is_mended ? NULL : loadable_file(job), "the original"},
                   (Subject){job->analysis, NULL, "the result"});
    findings_free(&findings);
    document_free(&document);
    arena_free(&arena);
}

void run_convert(Run *run) {
    Goal goal = read_goal(run);
    Verification *request = prepare_verification(run);
    Job job;
    load_job(run, &job, run->options.operands.items[0]);
    check_job(run, &job,
              (CheckOptions){.ignore_declared_shapes = goal.refresh_shapes,
                             .will_move_weights = run->options.external_data || is_cut(goal.cut)});
    job.document.planned = (SaveOptions){run->options.external_data, run->options.embed_data};
    if (!has_errors(&job.findings) || (job.analysis && !job.unusable && mends_faults(&goal))) {
        job.conversion = convert_model(&job.analysis, &goal, &job.findings);
        job.model = job.analysis->model;
    }
    if (request && job.conversion && job_is_ok(&job))
        verify_conversion(&job, &goal, request);
    save_job(run, &job, job.document.planned);
    finish_job(run, &job);
}
