// The state of one conversion, and its passes. convert.c has their order.
#pragma once

#include "onnx/convert/convert.h"
#include "onnx/rewrite/rewriter.h"

typedef struct {
    Rewriter *r;
    Model *model;
    Arena *arena; // The model's, which is emptied at the end.
    Goal goal;
    Conversion *conversion;
    Findings *findings;  // An error there ends the conversion.
    bool is_at_goal;     // The opsets are those of the goal, so its targets must run every new node.
    bool left_oldest_ir; // See leave_oldest_ir_version.
} Pipeline;

// mend.c. It comes before the passes, and takes the errors that it ends from the findings.
void mend(Pipeline *p);
// declarations.c
bool wants_new_declarations(const Pipeline *p);
void renew_declarations(Pipeline *p);
bool has_new_interface(const Pipeline *p);
void record_interface(Pipeline *p);
// input_shapes.c
bool wants_input_shapes(const Pipeline *p);
void set_input_shapes(Pipeline *p);
// forms.c
void mend_forms(Pipeline *p);
// It comes after all that erases dead nodes.
void read_idle_inputs(Pipeline *p);
// for_targets.c
bool wants_targets(const Pipeline *p);
void aim_at_targets(Pipeline *p);
bool wants_refitting(const Pipeline *p);
// inline.c
bool wants_inlining(const Pipeline *p);
void inline_calls(Pipeline *p);
// simplify.c
bool wants_simplifying(const Pipeline *p);
bool wants_simplifying_again(const Pipeline *p);
void simplify(Pipeline *p);
// precision.c
bool wants_kept_names(const Pipeline *p);
void check_kept_names(Pipeline *p);
// Pins what --keep-precision names, so that it outlasts simplifying; or lets it go.
void pin_spared(Pipeline *p, bool pins);
bool wants_precision(const Pipeline *p);
void change_precision(Pipeline *p);
// opsets.c
bool wants_opsets(const Pipeline *p);
void change_opsets(Pipeline *p);
// header.c
bool wants_less_metadata(const Pipeline *p);
void drop_metadata(Pipeline *p);
bool wants_fewer_imports(const Pipeline *p);
void drop_unused_imports(Pipeline *p);
bool wants_ir_version(const Pipeline *p);
void choose_ir_version(Pipeline *p);
// Takes the initializers out of the inputs, so that they can come and go. Unless the goal asks for another IR version,
// the last pass lists them again.
void leave_oldest_ir_version(Pipeline *p);
bool wants_oldest_ir_version(const Pipeline *p);
void return_to_oldest_ir_version(Pipeline *p);

// What passes share, in pipeline.c.
// Counts an action on one node of that operator, for the report. With NULL for `op_type`, it is one on the model.
void record_change(Pipeline *p, const char *op_type, const char *action);
// Checks and infers the changed model, for a pass after which the old facts do not serve.
void infer_again(Pipeline *p);
// The same without the declared shapes, which prove nothing except on an input. False if there are errors.
bool infer_by_proof(Pipeline *p);
void refuse_model(Pipeline *p, const char *message, const char *help);
// For function calls that expand past their limit.
void refuse_expansion(Pipeline *p);
// Tells each error of a check as one that the output would have.
void report_invalid(Findings *findings, const Findings *of_check);
