// The axes of gathering. An exporter folds the number of the only row to 0, and it must be counted again.
#include "mapping/axes/rebuild.h"
#include "mapping/opsets/indexing.h"

static AxisSet beside_gathered(const Site *s, size_t input) {
    return input ? EVERY_AXIS : except_axis(s, 0);
}

// The axes of the data that a GatherND's tuples index.
static AxisSet indexed_axes(const Site *s) {
    Dim length = shape_dim(input_shape(s, 1), -1);
    int64_t first = attr_int(s, "batch_dims");
    if (!dim_is_constant(length) || first + length.value >= MAX_RANK)
        return EVERY_AXIS;
    return AXIS_BIT(first + length.value) - AXIS_BIT(first);
}

static AxisSet beside_indexed(const Site *s, size_t input) {
    return input ? leading_axes(s, input) : ~indexed_axes(s);
}

// The result gets its rows from the first axis of the indices. A mere list of them rather picks rows.
static bool can_hold_rows(const Builder *b, Shape indices, int least_rank) {
    Dim first = shape_dim(indices, 0);
    return indices.rank >= least_rank && (dim_is(first, 1) || dim_same(first, row_count(b)));
}

// 0, 1, 2 and so on, along the first of `rank` axes.
static Value *row_numbers(Builder *b, int rank) {
    Dim count = row_count(b);
    return index_ramp(b, squeeze(b, emit_sizes(b, (Dims){&count, 1}), INT_LIST(0)), rank - 1);
}

// Only numbers will do: an index that is computed from the size may reach past its row.
static bool counts_from_start(const Site *s, size_t index) {
    Ints indices;
    bool forward = input_ints(s, index, &indices);
    for (size_t i = 0; forward && i < indices.count; i++)
        forward = indices.items[i] >= 0;
    return forward;
}

static Value *gather_from_each_row(Builder *b, Site *s) {
    Dim length = row_length(b, input_value(s, 0));
    if (!dim_is_known(length) || !can_hold_rows(b, input_shape(s, 1), 2))
        return NULL;
    Value **inputs = inputs_to_edit(b), *step = emit_sizes(b, (Dims){&length, 1});
    Value *within = cast_to(b, inputs[1], ELEMENT_INT64);
    within = counts_from_start(s, 1) ? within : EMIT(b, "Mod", within, step);
    inputs[1] = EMIT(b, "Add", within, EMIT(b, "Mul", row_numbers(b, input_shape(s, 1).rank), step));
    vouch(b);
    return with_inputs(b, inputs);
}

static Value *refuse_positions(Builder *b) {
    return refuse(b, "it picks fixed positions along that axis, which may have followed from the old size");
}

// The first element and those that count from the end are the same at any size.
static Value *follow_gather(Builder *b, Site *s) {
    int64_t index;
    if (!(followed_axes(b, input_value(s, 0)) & ~except_axis(s, 0)))
        return NULL;
    if (has_rows(b, input_value(s, 0)))
        return gather_from_each_row(b, s);
    return is_fixed(b, input_value(s, 1)) && !(input_int(s, 1, &index) && index <= 0) ? refuse_positions(b) : NULL;
}

static Value *follow_gather_nd(Builder *b, Site *s) {
    Value **inputs = inputs_to_edit(b);
    AxisSet indexed = followed_axes(b, inputs[0]) & indexed_axes(s);
    Shape indices = input_shape(s, 1);
    if (!indexed)
        return NULL;
    if (!has_rows(b, inputs[0]))
        return is_fixed(b, inputs[1]) || !followed_axes(b, inputs[1]) ? refuse_positions(b) : NULL;
    if (attr_int(s, "batch_dims") || indexed_axes(s) == EVERY_AXIS || !dim_is(row_length(b, inputs[0]), 1) ||
        !can_hold_rows(b, indices, 3))
        return NULL;
    int64_t of_row[MAX_RANK], of_others[MAX_RANK];
    size_t length = (size_t)shape_dim(indices, -1).value;
    for (size_t i = 0; i < length; i++) {
        of_row[i] = (int64_t)(indexed >> i & 1);
        of_others[i] = 1 - of_row[i];
    }
    inputs[1] = EMIT(b, "Add", EMIT(b, "Mul", inputs[1], const_ints(b, (Ints){of_others, length})),
                     EMIT(b, "Mul", row_numbers(b, indices.rank), const_ints(b, (Ints){of_row, length})));
    vouch(b);
    return with_inputs(b, inputs);
}

static const OpDef rows[] = {
    {"Gather", AXES(beside_gathered, ANY_LENGTH, follow_gather)},
    {"GatherElements", AXES(except_axis_of_all)},
    {"GatherND", AXES(beside_indexed, ANY_LENGTH, follow_gather_nd)},
    {"OneHot", AXES(every_axis)},
};

const Family index_axes = FAMILY(ONNX_DOMAIN, rows);
