// Losses over class scores [N, C, ...] and labels [N, ...].
#include "onnx/check/infer.h"

#include <inttypes.h>

static void expect_labels_within(Site *s, Dim classes) {
    Ints labels;
    if (!input_ints(s, 1, &labels))
        return;
    bool ignores = has_attr(s, "ignore_index");
    int64_t ignored = attr_int(s, "ignore_index"), lowest = 0, highest = -1;
    EACH (label, labels)
        if (!ignores || *label != ignored) {
            lowest = *label < lowest ? *label : lowest;
            highest = *label > highest ? *label : highest;
        }
    // Runtimes count a negative label from the last class.
    bool too_high = !demand(s, dim_of(highest), LESS, classes);
    if (too_high || !demand(s, dim_plus(classes, lowest), AT_LEAST, dim_of(0)))
        fail_input(s, 1, RULE_SHAPE_INDEX, "number the classes from 0, or name that label as 'ignore_index'",
                   "%s has the label %" PRId64 ", but %s has %s classes", s->node->op_type, too_high ? highest : lowest,
                   input_label(s, 0), dim_text(s->arena, classes));
}

static void infer_loss(Site *s) {
    bool reduces = attr_choice(s, "reduction", "none sum mean");
    Shape scores = input_of_ranks(s, 0, 2, MAX_RANK), labels = input_of_ranks(s, 1, 1, MAX_RANK);
    if (scores.ranked)
        labels =
            expect_shape(s, 1, shape_concat(s->arena, shape_slice(scores, 0, 1), shape_slice(scores, 2, scores.rank)),
                         "the scores without their class axis");
    Shape classes = expect_shape(s, 2, SHAPE(s->arena, shape_dim(scores, 1)), "the number of classes");
    expect_labels_within(s, classes.dims[0]);
    set_output_shape(s, 0, reduces ? SCALAR_SHAPE : labels);
    set_output_shape(s, 1, scores);
}

static const OpDef rows[] = {
    {"NegativeLogLikelihoodLoss", PURE, .infer = infer_loss, .torch = "torch.nn.NLLLoss"},
    {"SoftmaxCrossEntropyLoss", PURE, .infer = infer_loss, .torch = "torch.nn.CrossEntropyLoss"},
};

const Family loss_ops = FAMILY(ONNX_DOMAIN, rows);
