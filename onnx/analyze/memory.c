// Lifetimes, views and in-place chains.
#include "onnx/analyze/memory.h"

#include "onnx/analyze/packing.h"
#include "onnx/analyze/values.h"
#include "onnx/base/limits.h"

enum { ALIGNMENT = 64 };

typedef struct {
    Analysis *analysis;
    MemoryPlan plan;
    Lifetimes blocks;
    size_t *last_read; // By value id.
    size_t *block_of;  // By value id, counted from 1.
} Planner;

static void find_last_reads(Planner *planner, const Graph *graph) {
    EACH (node, graph->nodes) {
        for (size_t i = 0; i < dependency_count(*node); i++)
            if (dependency_at(*node, i))
                planner->last_read[dependency_at(*node, i)->id] = (*node)->index;
        EACH (output, (*node)->outputs)
            if (*output)
                planner->last_read[(*output)->id] = (*node)->index;
    }
    EACH (output, graph->outputs)
        planner->last_read[(*output)->id] = graph->nodes.count;
}

static bool has_same_layout(const Planner *planner, const Value *input, const Value *output) {
    const Analysis *analysis = planner->analysis;
    return input && planner->block_of[input->id] && value_bytes(analysis, input) == value_bytes(analysis, output) &&
           dim_same(shape_elements(fact_of(analysis, input)->type.shape),
                    shape_elements(fact_of(analysis, output)->type.shape));
}

static bool is_shared_with_another_input(const Planner *planner, const Node *node) {
    for (size_t i = 1; i < node->inputs.count; i++)
        if (node->inputs.items[i] &&
            planner->block_of[node->inputs.items[i]->id] == planner->block_of[node->inputs.items[0]->id])
            return true;
    return false;
}

// An elementwise node may overwrite any input; another, only its first, and only if no other input lies there.
static const Value *overwritable_input(const Planner *planner, const Node *node) {
    bool elementwise = has_trait(node->op, ELEMENTWISE);
    for (size_t i = 0;
         node->op && node->op->capabilities.supports_in_place && i < node->inputs.count && (elementwise || !i); i++) {
        const Value *input = node->inputs.items[i];
        if (has_same_layout(planner, input, node->outputs.items[0]) &&
            planner->blocks.items[planner->block_of[input->id] - 1].dies == node->index &&
            (elementwise || !is_shared_with_another_input(planner, node)))
            return input;
    }
    return NULL;
}

static void place(Planner *planner, const Node *node, const Value *value) {
    Arena *arena = planner->analysis->arena;
    Placement placement = {value, .bytes = value_bytes(planner->analysis, value), .born = node->index,
                           .dies = planner->last_read[value->id]};
    if (placement.bytes == UNKNOWN_COUNT || planner->plan.unshared_bytes > MAX_PLANNED_TOTAL_BYTES) {
        PUSH(arena, planner->plan.unplanned, (Value *)value);
        return;
    }
    if (value == node->outputs.items[0]) {
        placement.is_view = has_trait(node->op, VIEW) && has_same_layout(planner, value_at(node->inputs, 0), value);
        placement.reuses = placement.is_view ? node->inputs.items[0] : overwritable_input(planner, node);
    }
    if (!placement.reuses)
        PUSH(arena, planner->blocks,
             (Lifetime){node->index, node->index, (placement.bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT});
    planner->block_of[value->id] = placement.reuses ? planner->block_of[placement.reuses->id] : planner->blocks.count;
    Lifetime *block = &planner->blocks.items[planner->block_of[value->id] - 1];
    block->dies = placement.dies > block->dies ? placement.dies : block->dies;
    planner->plan.unshared_bytes += placement.bytes;
    PUSH(arena, planner->plan.placements, placement);
}

static void find_peak(Planner *planner, size_t steps) {
    MemoryPlan *plan = &planner->plan;
    plan->live_bytes = NEW_ARRAY(planner->analysis->arena, int64_t, steps + 2);
    EACH (block, planner->blocks) {
        plan->live_bytes[block->born] += block->bytes;
        plan->live_bytes[block->dies + 1] -= block->bytes;
    }
    for (size_t step = 0; step < steps; step++) {
        plan->live_bytes[step + 1] += plan->live_bytes[step];
        plan->peak_node = plan->live_bytes[step] > plan->peak_live_bytes ? step : plan->peak_node;
        plan->peak_live_bytes = plan->live_bytes[plan->peak_node];
    }
}

const MemoryPlan *plan_memory(Analysis *analysis) {
    const Model *model = analysis->model;
    Planner planner = {analysis, .last_read = NEW_ARRAY(model->arena, size_t, model->value_count),
                       .block_of = NEW_ARRAY(model->arena, size_t, model->value_count)};
    const bool *varies = values_from_inputs(analysis, true), *is_data = values_from_inputs(analysis, false);
    find_last_reads(&planner, model->graph);
    EACH (each, model->graph->nodes) {
        const Node *node = *each;
        const Value *first = value_at(node->inputs, 0);
        EACH (output, node->outputs)
            if (*output && varies[(*output)->id])
                place(&planner, node, *output);
        if (node->op && node->op->capabilities.requires_contiguous && first && is_data[first->id] && first->producer &&
            has_trait(first->producer->op, STRIDED_VIEW))
            PUSH(model->arena, planner.plan.copies, (ForcedCopy){node, first});
    }
    find_peak(&planner, model->graph->nodes.count);
    planner.plan.arena_bytes = pack_blocks(planner.blocks, planner.plan.peak_live_bytes);
    EACH (placement, planner.plan.placements)
        placement->offset = planner.blocks.items[planner.block_of[placement->value->id] - 1].offset;
    return COPY_ARRAY(model->arena, MemoryPlan, &planner.plan, 1);
}
