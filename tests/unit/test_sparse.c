// The text syntax has no sparse tensors, so each is put together from two initializers.
#include "onnx/proto/message.h"
#include "tests/unit/conversion.h"

typedef struct {
    const char *name, *parts;
    const char *expected; // The dense value at opset 10, or a part of the finding's message.
    bool is_sound;
} Sparse;

static const Sparse rows[] = {
    {"flat positions", "int64[2] v = {7, 8}, int64[2] i = {1, 5}", "[0,7,0,0,0,8]", true},
    {"coordinates", "int64[2] v = {7, 8}, int64[2,2] i = {0, 2, 1, 0}", "[0,0,7,8,0,0]", true},
    {"no values", "int64[0] v = {}, int64[0] i = {}", "[0,0,0,0,0,0]", true},
    {"a position past the end", "int64[1] v = {7}, int64[1] i = {6}", "has the index 6, outside [2,3]"},
    {"a coordinate past its axis", "int64[1] v = {7}, int64[1,2] i = {0, 3}", "has the index 3, outside [2,3]"},
    {"a repeated position", "int64[2] v = {7, 8}, int64[2] i = {4, 4}", "not in rising order"},
    {"too few indices", "int64[2] v = {7, 8}, int64[1] i = {4}", "needs indices of int64[2] or int64[2,2]"},
    {"narrow indices", "int64[1] v = {7}, int32[1] i = {4}", "needs indices of int64[1] or int64[1,2]"},
    {"a matrix of values", "int64[1,1] v = {7}, int64[1] i = {4}", "one-dimensional"},
};

static Bytes model_with_sparse_constant(Checked *draft, const char *parts) {
    Arena texts = {0};
    check_text(
        draft,
        text(&texts, OPSET(13) "(int64[2,3] x) => (y) <%s> { c = Constant<value_int=0>() y = Add(x, c) }", parts),
        (CheckOptions){0});
    GraphProto *graph = draft->document.message->graph;
    SparseTensorProto *sparse = NEW_MESSAGE(&draft->arena, sparse_tensor_proto);
    int64_t dims[] = {2, 3};
    sparse->values = graph->initializer[0];
    sparse->indices = graph->initializer[1];
    sparse->dims = dims;
    sparse->n_dims = COUNT(dims);
    graph->n_initializer = 0;
    AttributeProto *attribute = graph->node[0]->attribute[0];
    attribute->name = "sparse_value";
    attribute->type = (int)ATTRIBUTE_SPARSE_TENSOR;
    attribute->has_i = false;
    attribute->sparse_tensor = sparse;
    const ProtobufCMessage *message = &draft->document.message->base;
    uint8_t *bytes = NEW_ARRAY(&draft->arena, uint8_t, protobuf_c_message_get_packed_size(message));
    size_t length = protobuf_c_message_pack(message, bytes);
    arena_free(&texts);
    return (Bytes){length, (const char *)bytes};
}

static void test_sparse(void **state) {
    const Sparse *row = *state;
    Checked draft, checked;
    check_bytes(&checked, "sparse.onnx", model_with_sparse_constant(&draft, row->parts), (CheckOptions){0});
    if (row->is_sound) {
        assert_string_equal(summarize(&checked), "int64[2,3]");
        Opset goal = {ONNX_DOMAIN, 10};
        convert_checked(&checked, (Goal){.opsets = {&goal, 1}});
        const Attribute *dense = checked.model->graph->nodes.items[0]->attributes.items;
        assert_string_equal(dense->name, "value");
        Ints elements;
        assert_true(tensor_ints(&checked.arena, &checked.document, dense->tensor, MAX_READ_ELEMENTS, &elements));
        assert_string_equal(ints_text(&checked.arena, elements), row->expected);
    } else {
        assert_string_equal(summarize(&checked), "tensor/payload");
        assert_contains(findings_text(&checked.arena, &checked.findings), row->expected);
    }
    checked_free(&checked);
    checked_free(&draft);
}

int main(void) {
    return RUN_ROWS(rows, test_sparse);
}
