"""Score `onnxvet convert --precision float16`: half the weights' bytes, the same interface, nearly the same numbers.

    py precision.py [--tool PATH] [--part exports|traps] [--only SUBSTRING] [--verbose]
    py precision.py --models FOLDER        # these exported models alone
    py precision.py --peer                 # score onnxslim's --dtype fp16 in the tool's place

The models are the exports, and TRAPS: small ones on which the plainest way of converting goes wrong.
A result is wrong unless the command succeeds and its output
    - passes onnx's full check, at the same opset and IR version, with no operator of a domain that is new to it;
    - has the same inputs and outputs, with their types and sizes (an input with an initializer is a weight);
    - loads in onnxruntime, with all optimizations or with none;
    - gives outputs that are finite where the source's are, and within MAX_ERROR of them;
    - still feeds each convolution and product from its DequantizeLinear;
    - stores its floats in MAX_BYTES of their bytes, and computes MIN_PRODUCTS of its convolutions and products in
      float16. Quantized exports are excused from both, and so are those with no such node in float.

On a CPU onnxruntime runs a chain of float16 nodes in float, and so hides the overflow that a GPU would meet. Here each
float16 value is therefore rounded as it leaves its node. An output's error is the norm of its difference from the
source's, over the norm of the source's. Where a model ranks or suppresses candidates, any rounding changes which of two
near ties wins: there each of the source's rows is paired with the nearest, and the distances' first quartile counts.

The bars: nothing wrong; over the exports, MAX_MEAN_ERROR and MAX_CASTS. onnxruntime's optimizer fails on some sound
float16 models; those are counted, with no bar.

onnxslim makes the inputs and outputs float16 by design, so its result gets Casts at both ends before it is judged.
"""

from __future__ import annotations

import argparse
import functools
import math
import shutil
import statistics
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import common
import convert
import numpy as np
import onnx
import onnx.inliner
import onnxruntime
import simplify
from convert import SANDBOX, Failed, Feeds, nodes_of
from onnx import TensorProto, helper
from simplify import Case, Trap
from speed import graphs_of

MAX_ERROR = {"usual": 0.02, "ranking": 0.02, "quantized": 0.05}
MAX_MEAN_ERROR = 0.001  # Geometric mean over the exports of the usual kind whose numbers change.
MAX_BYTES, SPARE_BYTES = 0.55, 512
MIN_PRODUCTS = 0.9
MAX_CASTS = 0.10  # Cast nodes added, over all nodes of the sources but Constant.

PRODUCTS = simplify.PRODUCTS | {"Attention", "Einsum", "FusedConv", "FusedMatMul", "GRU", "LSTM", "RNN"}
QUANTIZED = frozenset({"DequantizeLinear", "DynamicQuantizeLinear", "DynamicQuantizeLSTM", "MatMulNBits"})
RANKING = frozenset({"NonMaxSuppression", "TopK"})

# Each has a product with a weight, which must still be computed in float16.
X, Y = "float[n,16] x, float[16,16] w", "float[n,16] y"
LOWEST = "float lowest = {-3.4028235e38}, float one = {1}, float zero = {0}"
TRAPS = {
    "mask_of_lowest_float": Trap(f"""({X}, bool[n,16] keep) => ({Y}) <{LOWEST}> {{
        s = MatMul (x, w) k = Cast <to = 1> (keep) d = Sub (one, k) m = Mul (d, lowest) t = Add (s, m)
        y = Softmax (t) }}"""),
    "row_masked_twice": Trap(f"""({X}, bool[n,1] keep) => ({Y}) <{LOWEST}> {{
        s = MatMul (x, w) m = Where (keep, zero, lowest) t = Add (s, m) k = Cast <to = 1> (keep)
        big = Constant <value = float {{-1e9}}> () p = Where (keep, zero, big) u = Add (t, p) e = Softmax (u)
        y = Mul (e, k) }}"""),
    "epsilon_under_a_norm": Trap(f"""({X}, bool[n,1] keep) => ({Y}) <float eps = {{1e-12}}> {{
        p = MatMul (x, w) k = Cast <to = 1> (keep) h = Mul (p, k) l = ReduceL2 <axes = [1]> (h) d = Max (l, eps)
        y = Div (h, d) }}""", 13),
    "epsilon_under_a_logarithm": Trap(f"""({X}, bool[n,16] keep) => ({Y}) <float eps = {{1e-12}}> {{
        p = MatMul (x, w) s = Sigmoid (p) k = Cast <to = 1> (keep) h = Mul (s, k) e = Add (h, eps) y = Log (e) }}"""),
    "large_running_variance": Trap("""(float[n,2,8] x, float[2,2,1] w) => (float[n,2,8] y)
        <float[2] g = {1, 2}, float[2] b = {0, 1}, float[2] v = {250000, 90000}> {
        c = Conv (x, w) y = BatchNormalization (c, g, b, b, v) }""", 13, spread=500),
    "spelled_layer_norm": Trap(f"""({X}) => ({Y}) <float two = {{2}}, float eps = {{1e-5}}> {{
        h = MatMul (x, w) m = ReduceMean <axes = [-1]> (h) d = Sub (h, m) q = Pow (d, two)
        v = ReduceMean <axes = [-1]> (q) e = Add (v, eps) s = Sqrt (e) y = Div (d, s) }}""", 13, spread=300),
    "spelled_rms_norm": Trap(f"""({X}) => ({Y}) <int64[1] last = {{-1}}, float eps = {{1e-6}}> {{
        h = MatMul (x, w) q = Mul (h, h) v = ReduceMean (q, last) e = Add (v, eps) s = Sqrt (e) r = Reciprocal (s)
        y = Mul (h, r) }}""", spread=300),
    "spelled_softmax": Trap(f"""({X}) => ({Y}) <int64[1] last = {{-1}}> {{
        h = MatMul (x, w) e = Exp (h) s = ReduceSum (e, last) y = Div (e, s) }}""", spread=4),
    "mean_by_count": Trap(f"""({X}) => (float y) {{
        h = MatMul (x, w) a = Abs (h) s = ReduceSum <keepdims = 0> (a) c = Size (a) f = Cast <to = 1> (c)
        y = Div (s, f) }}""", sizes=(5, 5000)),
    "sizes_in_floats": Trap(f"""({X}) => (float[?,16] y) <float[1] share = {{0.7}}, int64[1] start = {{0}}> {{
        h = MatMul (x, w) s = Shape <end = 1> (h) f = Cast <to = 1> (s) p = Mul (f, share) l = Floor (p)
        end = Cast <to = 7> (l) y = Slice (h, start, end) }}""", sizes=(5, 1001, 4099)),
    "range_of_floats": Trap(f"""({X}) => ({Y}) <float zero = {{0}}, float one = {{1}}, int64[1] last = {{1}}> {{
        h = MatMul (x, w) s = Shape <end = 1> (x) q = Squeeze (s) f = Cast <to = 1> (q) r = Range (zero, f, one)
        c = Cos (r) u = Unsqueeze (c, last) y = Mul (h, u) }}""", sizes=(5, 5000)),
    "rotary_positions": Trap("""(float[n,4] x, float[4,4] w) => (float[n,4] y)
        <int64 zero = {0}, int64 one = {1}, int64[1] last = {1}, float[4] rates = {1, 0.1, 0.01, 0.001}> {
        h = MatMul (x, w) s = Shape <end = 1> (x) q = Squeeze (s) r = Range (zero, q, one) u = Unsqueeze (r, last)
        f = Cast <to = 1> (u) a = Mul (f, rates) c = Cos (a) y = Mul (h, c) }""", sizes=(5, 5000)),
    "resize_scales": Trap("""(float[1,2,n] x, float[2,2,1] w) => (float[1,2,?] y, float[3] z)
        <float[3] scales = {1, 1, 1.7}> {
        c = Conv (x, w) y = Resize <mode = "linear"> (c, "", scales) m = ReduceMax <keepdims = 0> (c)
        z = Mul (m, scales) }""", 13, sizes=(5, 1000)),
    "computed_scales": Trap("""(float[1,2,n] x, float[2,2,1] w) => (float[1,2,?] y)
        <float[3] goal = {1, 2, 3001}, float[0] roi = {}> {
        c = Conv (x, w) s = Shape (c) f = Cast <to = 1> (s) scales = Div (goal, f)
        y = Resize <mode = "linear"> (c, roi, scales) }""", 11, sizes=(8, 64)),
    "casts_to_float": Trap(f"""({X}, int64[n,16] i, double[n,16] d) => ({Y}) {{
        a = Cast <to = 1> (i) b = Cast <to = 1> (d) c = Cast <to = 1> (x) l = CastLike (i, c) s = Sum (a, b, c, l)
        y = MatMul (s, w) }}"""),
    "floats_from_attributes": Trap(f"""({X}) => ({Y}) {{
        h = MatMul (x, w) s = Shape (h) z = ConstantOfShape (s) k = Constant <value_float = 0.5> ()
        l = Constant <value_floats = [2.0]> () e = EyeLike <dtype = 1> (h) y = Sum (h, z, k, l, e) }}"""),
    "random_numbers": Trap(f"""({X}) => ({Y}) <float zero = {{0}}> {{
        h = MatMul (x, w) a = RandomNormal <shape = [16]> () b = RandomNormalLike <dtype = 1> (h)
        c = RandomUniformLike (h) s = Sum (a, b, c) z = Mul (s, zero) y = Add (h, z) }}"""),
    "branches": Trap(f"""({X}, float[16,16] wb, bool c) => ({Y}) {{
        h = MatMul (x, w)
        y = If (c) <then_branch = g1 () => (float[n,16] a) {{ a = MatMul (h, wb) }},
                    else_branch = g2 () => (float[n,16] b) {{ k = Constant <value = float {{2}}> () b = Mul (x, k) }}>
        }}""", sizes=(5, 12, 1, 2)),
    "loop": Trap(f"""({X}) => ({Y}, float[3,n,16] all) <int64 trips = {{3}}> {{
        y, all = Loop (trips, "", x) <body = g (int64 i, bool c, float[n,16] v)
            => (bool go, float[n,16] next, float[n,16] each) {{
            go = Identity (c) p = MatMul (v, w) f = Cast <to = 1> (i) s = Add (p, f) next = Tanh (s) each = Neg (s) }}>
        }}"""),
    "function": Trap(f"""({X}, int64[n,16] i) => ({Y}) {{ y = local.Layer (x, w, i) }}
        <domain: "local", opset_import: ["" : 18]> Layer (v, weight, counts) => (r) {{
        p = MatMul (v, weight) k = Constant <value = float {{0.5}}> () f = Cast <to = 1> (counts) m = Mul (p, k)
        r = Add (m, f) }}"""),
    "sequence": Trap(f"""({X}) => (float[?,16] y) {{
        h = MatMul (x, w) e = SequenceEmpty () a = SequenceInsert (e, h) b = SequenceInsert (a, x)
        y = ConcatFromSequence <axis = 0> (b) }}"""),
    "quantization_scales": Trap(f"""({X}) => ({Y})
        <float step = {{0.05}}, int8 zero = {{0}}, float tiny = {{1e-8}}, int32[1] bias = {{900000000}}> {{
        h = MatMul (x, w) q = QuantizeLinear (h, step, zero) d = DequantizeLinear (q, step, zero)
        b = DequantizeLinear (bias, tiny) y = Add (d, b) }}""", 13),
    "scatter_that_sums": Trap(f"""({X}, int64[n,16] i) => ({Y}) {{
        h = MatMul (x, w) y = ScatterElements <reduction = "add"> (x, i, h) }}""", sizes=(5, 12)),
    "operator_of_floats_alone": Trap(f"""({X}) => ({Y}) {{
        h = MatMul (x, w) s = ai.onnx.ml.Scaler <offset = [1.0], scale = [2.0]> (h) y = Tanh (s) }}"""),
    "outputs_read_inside": Trap(f"""({X}) => ({Y}, float[n,16] h, float[n,16] same) {{
        h = MatMul (x, w) y = Add (h, x) same = Identity (x) }}"""),
}  # fmt: skip


@dataclass(frozen=True)
class Result:
    name: str
    kind: str
    nodes: int
    fault: str = ""
    error: float = 0
    casts: int = 0
    size: float = 1
    trips_optimizer: bool = False


def typed(model: onnx.ModelProto) -> tuple[onnx.ModelProto, dict[str, int]]:
    """The model with its functions inlined, and the element types that onnx infers: 0 for what is no tensor."""
    model = onnx.shape_inference.infer_shapes(onnx.inliner.inline_local_functions(model) if model.functions else model)
    types: dict[str, int] = {}
    for graph in graphs_of(model.graph):
        values = (*graph.input, *graph.value_info, *graph.output)
        types |= {value.name: value.type.tensor_type.elem_type for value in values if value.type.WhichOneof("value")}
        types |= {tensor.name: tensor.data_type for tensor in graph.initializer}
    return model, types


def float_products(model: onnx.ModelProto) -> int:
    model, types = typed(model)
    return sum(types.get(node.input[0]) == TensorProto.FLOAT for node in nodes_of(model) if node.op_type in PRODUCTS)


def float_bytes(model: onnx.ModelProto) -> int:
    tensors = [tensor for graph in graphs_of(model.graph) for tensor in graph.initializer]
    tensors += [attribute.t for node in nodes_of(model) for attribute in node.attribute]
    return sum({TensorProto.FLOAT: 4, TensorProto.FLOAT16: 2}.get(t.data_type, 0) * math.prod(t.dims) for t in tensors)


def run_rounded(path: Path, feeds: Feeds) -> convert.Outputs:
    """Two Identity nodes in a row are what makes onnxruntime hold a value in float16; one it runs in float."""
    model, types = typed(onnx.load(path))
    for graph in reversed(list(graphs_of(model.graph))):
        nodes = []
        for node in graph.node:
            nodes.append(node)
            for index, name in enumerate(node.output):
                if name and types.get(name, TensorProto.FLOAT16) == TensorProto.FLOAT16:
                    node.output[index] = f"{name}~exact"
                    nodes.append(helper.make_node("Identity", [f"{name}~exact"], [f"{name}~held"]))
                    nodes.append(helper.make_node("Identity", [f"{name}~held"], [name]))
        rounded = onnx.GraphProto(node=nodes)
        del graph.node[:]
        graph.node.extend(rounded.node)
    onnx.save(model, path.with_name("rounded.onnx"))
    return convert.run_onnxruntime(path.with_name("rounded.onnx"), feeds)


def load_optimized(path: Path) -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


@functools.cache
def optimizer_fails(path: Path) -> bool:
    try:
        SANDBOX.call(load_optimized, path)
    except Failed:
        return True
    return False


def nearest_rows_error(got: np.ndarray, want: np.ndarray) -> float:
    if got.shape[1:] != want.shape[1:] or not len(want) / 2 <= len(got) <= 2 * len(want) or not np.isfinite(got).all():
        return math.inf
    got, want = got.reshape(len(got), -1), want.reshape(len(want), -1)
    distances = np.linalg.norm(want[:, None] - got[None], axis=2).min(axis=1)
    return float(np.quantile(distances, 0.25) / max(np.linalg.norm(want, axis=1).mean(), 1e-6))


def errors(got: Any, want: Any, ranking: bool) -> Iterator[float]:
    """The error of each tensor in a result; infinite for one of another shape, or that is no longer finite."""
    if isinstance(want, dict):
        got, want = np.array([got.get(key, math.nan) for key in want]), np.array(list(want.values()))
    if isinstance(want, list):
        yield from (error for a, b in zip(got, want) for error in errors(a, b, ranking))
        yield 0 if len(got) == len(want) else math.inf
    elif want.dtype.kind in "OUS":
        yield 0 if np.array_equal(got.astype(str), want.astype(str)) else math.inf
    elif ranking and want.ndim and want.size:
        yield nearest_rows_error(got.astype(np.float64), want.astype(np.float64))
    else:
        got, want, finite = got.astype(np.float64), want.astype(np.float64), np.isfinite(want)
        if got.shape != want.shape or not np.isfinite(got[finite]).all():
            yield math.inf
        else:
            yield float(np.linalg.norm(got[finite] - want[finite]) / max(np.linalg.norm(want[finite]), 1e-6))


def kind_of(model: onnx.ModelProto) -> str:
    operators = {node.op_type for node in nodes_of(model)}
    return "quantized" if operators & QUANTIZED else "ranking" if operators & RANKING else "usual"


def without_weights(model: onnx.ModelProto) -> onnx.ModelProto:
    graph = onnx.GraphProto(input=convert.fed_inputs(model), output=model.graph.output)
    return onnx.ModelProto(ir_version=model.ir_version, graph=graph)


def saving_fault(source: onnx.ModelProto, result: onnx.ModelProto) -> str:
    products, left = SANDBOX.call(float_products, source), SANDBOX.call(float_products, result)
    before, after = float_bytes(source), float_bytes(result)
    if after > (MAX_BYTES if products else 1) * before + SPARE_BYTES:
        return f"its floats take {after} bytes, and took {before}"
    return f"{left} of {products} products are still in float" if left > (1 - MIN_PRODUCTS) * products else ""


def judge_output(case: Case, kind: str, out: Path) -> tuple[str, float]:
    """What is wrong, if anything, and the largest error of an output."""
    if fault := simplify.form_fault(case, out):
        return fault, math.inf
    model = onnx.load(out)
    if fault := simplify.interface_fault(without_weights(case.model), without_weights(model)):
        return fault, math.inf
    try:
        if optimizer_fails(out):
            SANDBOX.call(convert.run_onnxruntime, out, [])
        error = max(errors(SANDBOX.call(run_rounded, out, case.feeds), case.expected, kind == "ranking"))
    except Failed as failure:
        return f"onnxruntime: {failure}", math.inf
    if error == math.inf:
        return "an output is not finite, or has another shape", error
    if error > MAX_ERROR[kind]:
        return f"the error is {error:.2g}, the bar is {MAX_ERROR[kind]}", error
    if lost := simplify.essentials(case.model) - simplify.essentials(model):
        return "lost " + " and ".join(f"{count} {what}" for what, count in lost.items()), error
    return "" if kind == "quantized" and case.mode != "trap" else saving_fault(case.model, model), error


def count(model: onnx.ModelProto, operator: str) -> int:
    return sum(node.op_type == operator for node in nodes_of(model))


def element_of(value: onnx.ValueInfoProto) -> int:
    return value.type.tensor_type.elem_type


def cast_ends(source: onnx.ModelProto, path: Path) -> None:
    """Give the inputs and outputs that became float16 the source's float again."""
    model = onnx.load(path)
    graph = model.graph
    floats = {v.name for v in (*source.graph.input, *source.graph.output) if element_of(v) == TensorProto.FLOAT}
    inputs, outputs = (
        [value for value in values if value.name in floats and element_of(value) == TensorProto.FLOAT16]
        for values in (graph.input, graph.output)
    )
    inner = {value.name: f"{value.name}~half" for value in inputs + outputs}
    for scope in graphs_of(graph):
        for node in scope.node:
            node.input[:] = [inner.get(name, name) for name in node.input]
            node.output[:] = [inner.get(name, name) for name in node.output]
        for item in (*scope.value_info, *scope.initializer):
            item.name = inner.get(item.name, item.name)
    for value in inputs:
        graph.node.insert(0, helper.make_node("Cast", [value.name], [inner[value.name]], to=TensorProto.FLOAT16))
    for value in outputs:
        graph.node.append(helper.make_node("Cast", [inner[value.name]], [value.name], to=TensorProto.FLOAT))
    for value in inputs + outputs:
        value.type.tensor_type.elem_type = TensorProto.FLOAT
    onnx.save(model, path)


def halve(options: argparse.Namespace, case: Case, out: Path) -> str:
    """Why nothing was written; empty if `out` was."""
    if not options.peer:
        return simplify.tool_fault(options.tool, case.given, out, "--precision", "float16")
    if not (fault := simplify.running(*simplify.onnxslim("fp16")).rewrite(case.path, out)):
        cast_ends(case.model, out)
    return fault


def judge(options: argparse.Namespace, folder: Path, part: str) -> Result:
    with tempfile.TemporaryDirectory() as scratch:
        if part == "traps":
            folder = simplify.write_trap(folder.name, TRAPS[folder.name], Path(scratch))
        case = Case(folder, "trap" if part == "traps" else "export", Path(scratch))
        kind, nodes = kind_of(case.model), simplify.node_count(case.model) - count(case.model, "Constant")
        out = Path(tempfile.mkdtemp(dir=scratch)) / "model.onnx"
        if fault := halve(options, case, out):
            return Result(folder.name, kind, nodes, fault, math.inf)
        size = simplify.bytes_of(out) / simplify.bytes_of(case.given)
        casts = count(onnx.load(out), "Cast") - count(case.model, "Cast")
        fault, error = judge_output(case, kind, out)
        return Result(folder.name, kind, nodes, fault, error, casts, size, not fault and optimizer_fails(out))


def score_exports(results: list[Result]) -> tuple[str, bool]:
    sound = [result for result in results if not result.fault]
    changed = [result.error for result in sound if result.kind == "usual" and result.error]
    mean = statistics.geometric_mean(changed) if changed else 0
    casts = sum(result.casts for result in sound) / max(1, sum(result.nodes for result in sound))
    text = f"mean error {mean:.2g} (bar {MAX_MEAN_ERROR}), casts add {casts:.1%} to the nodes (bar {MAX_CASTS:.0%})"
    text += f", onnxruntime's optimizer fails on {sum(result.trips_optimizer for result in sound)}"
    return text, mean <= MAX_MEAN_ERROR and casts <= MAX_CASTS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tool", default=common.DEFAULT_TOOL)
    parser.add_argument("--peer", action="store_true", help="score onnxslim in the tool's place")
    parser.add_argument("--part", choices=["exports", "traps"])
    parser.add_argument("--models", type=Path, metavar="FOLDER", help="only the exported models in this folder")
    parser.add_argument("--only", default="", metavar="SUBSTRING", help="only models whose name has this")
    parser.add_argument("--verbose", action="store_true", help="list all misses, and each model's figures")
    options = parser.parse_args()
    if not options.peer and not shutil.which(options.tool):
        raise SystemExit(f"{options.tool} is not built")

    scores, wrong, holds = [], [], True
    for part in [options.part] if options.part else ["exports"] if options.models else ["exports", "traps"]:
        folders = simplify.exports(options) if part == "exports" else [Path(n) for n in TRAPS if options.only in n]
        results = [judge(options, folder, part) for folder in folders]
        for result in results if options.verbose else ():
            figures = f"error {result.error:.2g}, {result.size:.2f} of the size, {result.casts} more casts"
            print(f"{result.name}: {figures}{', the optimizer fails' * result.trips_optimizer}")
        faults = [f"wrong: {result.name}: {result.fault[:300]}" for result in results if result.fault]
        wrong += faults
        if results:
            scores.append(f"{part} {len(results) - len(faults)}/{len(results)} right")
        if results and part == "exports":
            text, holds = score_exports(results)
            scores[-1] += f", {text}"
    summary = "precision: " + ("; ".join(scores) or "no models selected")
    common.conclude(summary, holds and bool(scores) and not wrong, wrong, show=len(wrong) if options.verbose else 40)


if __name__ == "__main__":
    main()
