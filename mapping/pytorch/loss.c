// The calls of losses.
#include "onnx/annotate/call.h"

static bool has_negative_label(const Site *s) {
    Ints labels;
    if (!input_ints(s, 1, &labels))
        return false;
    EACH (label, labels)
        if (*label < 0 && *label != attr_int(s, "ignore_index"))
            return true;
    return false;
}

static const char *loss(Call *c, Site *s, const char *function, const char *scores) {
    const char *labels = input_element(s, 1) == ELEMENT_INT64 ? "x1" : "x1.long()";
    const char *ignored = has_attr(s, "ignore_index") ? py_int(c, attr_int(s, "ignore_index")) : NULL;
    // Runtimes count a negative label from the last class.
    if (has_negative_label(s)) {
        const char *wrapped = py(c, "%s %% %s", labels, py_size(c, 0, 1));
        labels = ignored ? py(c, "torch.where(x1 == %s, -100, %s)", ignored, wrapped) : wrapped;
        ignored = NULL;
    }
    return py(c, NN "%s(%s, %s%s%s%s)", function, scores, labels, py_keyword(c, "weight", py_input(c, 2), "None"),
              py_keyword(c, "ignore_index", ignored, "-100"), py_template(c, "{, reduction=$reduction|\"mean\"}"));
}

static const char *write_likelihood(Call *c, Site *s) {
    return loss(c, s, "nll_loss", "x0");
}

static const char *write_cross_entropy(Call *c, Site *s) {
    return PY_OUTPUTS(c, loss(c, s, "cross_entropy", "x0"), "torch.log_softmax(x0, dim=1)");
}

static const OpDef rows[] = {
    {"NegativeLogLikelihoodLoss", .write_call = write_likelihood},
    {"SoftmaxCrossEntropyLoss", .write_call = write_cross_entropy},
};

const Family loss_calls = FAMILY(ONNX_DOMAIN, rows);
