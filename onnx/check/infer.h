// What shape rules are written with. A rule needs no error paths: after a node's first fault these calls stay silent
// and give harmless values, and its outputs become unknown. Only a proven clash is a fault.
#pragma once

#include "onnx/check/site.h"

// Reports the node's first fault. Start the message with the operator's name, and say in `help` what to do.
// `fail_input` also names the input at fault.
PRINTF_LIKE(4) void fail(Site *s, RuleId rule, const char *help, const char *format, ...);
PRINTF_LIKE(5) void fail_input(Site *s, size_t index, RuleId rule, const char *help, const char *format, ...);
// A finding of a rule that is no error: the node goes on.
PRINTF_LIKE(4) void warn(Site *s, RuleId rule, const char *help, const char *format, ...);
// A fault that depends on something that cannot be known. It is told as a warning, and the node goes on.
void suspect(Site *s, RuleId rule, const char *help, const char *message);
// Says that the node computes the same without an attribute that a finding is about, so that --fix may remove it.
void mark_needless(Site *s, RuleId rule, const char *attribute);

// False if this is proven not to hold, and the caller then fails. If it depends on symbols, the model requires it.
bool demand(Site *s, Dim left, Relation relation, Dim right);
bool demand_any(Site *s, Condition condition);
// Says that an input's elements must lie below `size`, so that legal inputs can be made for the model.
void note_index_use(Site *s, size_t index, Dim size);

// The size below which the model is known to fail, if the node runs.
Dim least_legal_size(const Site *s, Dim symbol);
// `dim` with each symbol raised by that size. What is proven of the result holds of `dim` in every run that succeeds.
Dim at_legal_sizes(const Site *s, Dim dim);
// Whether the rule may assume that a size is positive; see bounds.h. If not, it must give the exact shape.
bool may_assume(Site *s);
// Whether this pass has made such an assumption already, so that a search for a proof would change nothing.
bool is_assuming(const Site *s);

// Always gives `rank` dimensions, unknown where the input's are.
Shape input_of_rank(Site *s, size_t index, int rank);
// Gives an unknown shape if the input's rank is unknown or out of range.
Shape input_of_ranks(Site *s, size_t index, int lowest, int highest);
// Demands one size of an input, or all of them, and gives the best that is known. An absent input passes.
// `because` names what the size must match, such as "the channels of X".
Dim expect_dim(Site *s, size_t index, int axis, Dim wanted, const char *because);
Shape expect_shape(Site *s, size_t index, Shape wanted, const char *because);
// Demands a scalar. A list of one passes with a warning, since runtimes take it.
void expect_scalar(Site *s, size_t index);
// Demands a list. A scalar passes with a warning.
void expect_list(Site *s, size_t index);
// `size` over `divisor`, which must leave no rest. `what` names the size, such as "the height".
Dim divide_exactly(Site *s, const char *what, Dim size, Dim divisor);
// Of two sizes that are equal, the one that says more.
Dim better_dim(Dim a, Dim b);

// The shape to which two broadcast. `index` is the input that `second` belongs to.
Shape broadcast_shapes(Site *s, Shape first, Shape second, size_t index);
// Demands that an input broadcast to `target` without changing it.
void expect_broadcast_to(Site *s, size_t index, Shape target);

// An axis in [-rank, rank), counted from 0. Gives 0 after a fault.
int checked_axis(Site *s, int64_t axis, int rank);
// The same for several, which must differ. Empty after a fault.
Ints checked_axes(Site *s, Ints axes, int rank);
// An int attribute within bounds. Gives `lowest` after a fault, or if there is no such attribute.
int64_t attr_in_range(Site *s, const char *name, int64_t lowest, int64_t highest);
int64_t positive_attr(Site *s, const char *name);
// For a form, such as "an input of rank 5", that came in opset `since` and that ONNX Runtime runs before. There it is
// a warning; but outside a check it is a fault, so that no conversion writes it.
void expect_opset(Site *s, int since, const char *form);
// The position of a string attribute among space-separated choices. Gives 0 after a fault, or if there is none.
// A choice written "max@18" came in opset 18, and is checked by expect_opset.
int attr_choice(Site *s, const char *name, const char *choices);
// The element type that an int attribute names, or `otherwise` if there is no such attribute.
Element attr_element(Site *s, const char *name, Element otherwise);

// Before a rule runs, outputs have the types that follow from the signature and the shapes that follow from traits.
// Setting an output that the node leaves out does nothing.
void set_output_shape(Site *s, size_t index, Shape shape);
void set_output_element(Site *s, size_t index, Element element);
void set_output_type(Site *s, size_t index, Type type);
void set_output_fact(Site *s, size_t index, Fact fact);
// These borrow their elements, and do nothing past MAX_CARRIED_ELEMENTS. Set the shape too.
void set_output_contents(Site *s, size_t index, Contents contents);
void set_output_dims(Site *s, size_t index, Dims dims);

// Whether a subgraph runs. Shape faults are warnings where it may, and go untold where it does not.
typedef enum { RUNS, MAY_RUN, NEVER_RUNS } Reach;

// Checks a subgraph with a fact for each of its inputs, and gives one for each of its outputs.
// A subgraph that the rule leaves alone is checked with unknown inputs.
const Fact *infer_region(Site *s, const Graph *region, const Fact *arguments, Reach reach);
// The same without findings, to find what stays true from one iteration to the next.
// NULL once the model has had MAX_REPEATED_VISITS: assume the least then.
const Fact *rehearse_region(Site *s, const Graph *region, const Fact *arguments);

// Infers a node that was just made, outside a check. Gives the message of its fault, or NULL.
const char *infer_new_node(Analysis *analysis, const Node *node);
// The same for a node that was inferred at another version. Its facts stay, and its rule runs only if `with_rule`.
const char *node_fault(Analysis *analysis, const Node *node, bool with_rule);
