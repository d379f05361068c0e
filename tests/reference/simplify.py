"""Score `onnxvet convert --simplify`: the same results from fewer nodes than the best of today's simplifiers leaves.

    py simplify.py [--tool PATH] [--part exports|traps|conformance|speed] [--only SUBSTRING]
    py simplify.py --models FOLDER --baseline FILE   # these exported models alone
    py simplify.py --peer onnxslim                   # score another tool in its place
    py simplify.py --record                          # run every peer, write the baseline

Each model is simplified in one or more modes:
    dynamic     an export as it is; run on its data sets, and on the first with each size cut by one, and to 1
    fixed       an export with --dim for every size of its first data set
    trap        a small model of TRAPS, on which a tempting rewrite is wrong; run at several sizes
    plain       a conformance case as it is
    parameters  a conformance case with its axes, shapes and the like made initializers
    constant    a conformance case with all its inputs made initializers, which tests the folding of constants

A result is wrong unless the command succeeds and its output
    - passes onnx's full check, at the same opset and IR version, with no operator of a domain that is new to it;
    - has the same inputs and outputs, with their types and sizes; an output's symbolic size may become a number,
      and from IR version 4 an input with an initializer stays an input;
    - gives the same numbers, as convert.py judges them;
    - still draws its random numbers, and still feeds each convolution and product from its DequantizeLinear;
    - is no larger than MAX_GROWTH and SPARE_BYTES allow;
    - comes out of a second run unchanged.

The bars: nothing wrong; MAX_MEAN and MAX_WORST for the nodes left in exports; MIN_FOLDED; SPEED_BARS. Nodes are counted
in subgraphs and functions too, and a Constant is a node. The baseline has the count of each peer whose result was not
wrong, a second run aside. Speed is CPU time over that of the peer's call alone, without its start-up, and peak memory
over that of its process; growth is the tool's time on 100,000 nodes over its own on 10,000.
"""

from __future__ import annotations

import argparse
import csv
import functools
import itertools
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import common
import convert
import numpy as np
import onnx
import scaling
import speed
from convert import SANDBOX, Failed, Verdict, fed_inputs, nodes_of
from onnx import TensorProto, defs, helper, numpy_helper

MAX_MEAN = {"dynamic": 0.95, "fixed": 1.00}  # Geometric mean of the nodes left over the best peer's.
MAX_WORST, SPARE_NODES = 1.10, 2  # One model may exceed the best peer's count by the larger of these.
MAX_GROWTH, SPARE_BYTES = 1.10, 64_000
MIN_FOLDED = 0.98  # Of the constant cases that have only FOLDED_OPERATORS and FOLDED_TYPES.
SPEED_PEER, SPEED_ROUNDS, PEER_CPU_SECONDS = "onnxslim", 3, 600
SPEED_BARS = {
    "exports": {"time": 0.1, "memory": 0.25},
    "cnn_100mb": {"time": 0.3, "memory": 0.3},
    "nodes_10k": {"time": 0.03, "memory": 0.3},
}
MAX_TIME_GROWTH = 20
BASELINE = Path(__file__).with_suffix(".tsv")
PARTS = {
    "exports": ["dynamic", "fixed"],
    "traps": ["trap"],
    "conformance": ["plain", "parameters", "constant"],
    "speed": [],
}

# The first line is 95% of what folds in exports, the second makes it 99%, and the rest is the tail and its kin.
FOLDED_OPERATORS = frozenset(
    """Unsqueeze Shape Concat Gather Cast Slice Reshape Mul ConstantOfShape Div Equal Add Range Expand Squeeze Where Sub
    Mod Transpose CastLike And ScatterND Sqrt LessOrEqual ReduceMax GreaterOrEqual Max Pow
    Min Less ReduceMin Reciprocal Floor Ceil GatherND Not Log Greater Abs Neg Tile CumSum Constant Identity
    Cos Sin Exp Or Flatten Size Split Trilu""".split()
)
FOLDED_TYPES = frozenset("tensor bool double float float16 int8 int16 int32 int64 uint8 uint16 uint32 uint64".split())
PRODUCTS = frozenset({"Conv", "ConvTranspose", "Gemm", "MatMul"})


@dataclass(frozen=True)
class Trap:
    """A model in ONNX's text syntax, fed normal numbers times `spread` at each mix of `sizes` at which it runs.

    An input whose name starts with w becomes an initializer. One named `preset` gets an initializer and is fed too.
    """

    text: str
    opset: int = 18
    sizes: tuple[int, ...] = (5, 12, 1)
    spread: float = 1


NORM = "<float[4] a = {1, 2, 3, 4}, float[4] b = {4, 3, 2, 1}>"
TRAPS = {
    "large_fill": Trap("""(float[n,1,1] x) => (float[n,256,256] y) <int64[2] s = {256, 256}> {
        f = ConstantOfShape <value = float[1] {2}> (s) y = Add (x, f) }"""),
    "large_grid": Trap("""(float[1] x, float[256,1] wa, float[256] wb) => (float[256,256] y) {
        g = Add (wa, wb) y = Mul (x, g) }"""),
    "tied_weight": Trap("""(int64[n] i, float[512,64] w) => (float[n,512] y) {
        e = Gather (w, i) t = Transpose (w) y = MatMul (e, t) }"""),
    "shared_filter": Trap(f"""(float[n,4,3] x, float[4,4,1] w) => (float[n,4,3] y, float[n,4,3] z) {NORM} {{
        c = Conv (x, w) y = BatchNormalization (c, a, b, a, b)
        d = Conv (y, w) z = BatchNormalization (d, b, a, b, a) }}"""),
    "convolution_read_twice": Trap(f"""(float[n,4,3] x, float[4,4,1] w) => (float[n,4,3] c, float[n,4,3] y) {NORM} {{
        c = Conv (x, w) y = BatchNormalization (c, a, b, a, b) }}"""),
    "transposed_groups": Trap(f"""(float[n,4,3] x, float[4,2,1] w) => (float[n,4,3] y) {NORM} {{
        c = ConvTranspose <group = 2> (x, w) y = BatchNormalization (c, a, b, a, b) }}"""),
    "bias_along_width": Trap("""(float[n,4,4,4] x, float[4,4,1,1] w, float[4] wb) => (float[n,4,4,4] y) {
        c = Conv (x, w) y = Add (c, wb) }"""),
    "sum_wider_than_product": Trap("""(float[1,4] x, float[4,4] w, float[3,4] wb) => (float[3,4] y) {
        p = MatMul (x, w) y = Add (p, wb) }"""),
    "zeros_before_pool": Trap("""(float[n,2,4,4] x) => (float[n,2,5,5] y) <int64[8] p = {0, 0, 1, 1, 0, 0, 1, 1}> {
        q = Pad (x, p) y = MaxPool <kernel_shape = [2, 2]> (q) }"""),
    "quantized_weight": Trap("""(float[n,4] x, float[4,4] w) => (float[n,4] y) <float s = {0.1}, int8 z = {0}> {
        q = QuantizeLinear (w, s, z) d = DequantizeLinear (q, s, z) y = MatMul (x, d) }"""),
    "two_draws": Trap("""(float[n] x) => (bool y) {
        a = RandomUniform <shape = [64]> () b = RandomUniform <shape = [64]> ()
        d = Sub (a, b) s = ReduceL1 <keepdims = 0> (d) y = Cast <to = 9> (s) }"""),
    "replaceable_weight": Trap("(float[n,4] x, float[4] preset) => (float[n,4] y) { e = Neg (preset) y = Add (x, e) }"),
    "twin_outputs": Trap("""(float[n] x, float[2] unused) => (float[n] a, float[n] b, float[n] c) {
        a = Relu (x) b = Relu (x) c = Identity (x) }"""),
    "near_twins": Trap("""(float[n] x) => (float[n] y, float[n] p, float[n] q) <float a = {0.0}, float b = {-0.0}> {
        l = LeakyRelu <alpha = 0.1> (x) m = LeakyRelu <alpha = 0.2> (x) y = Add (l, m)
        p = Div (x, a) q = Div (x, b) }"""),
    "lossy_casts": Trap("""(float[n] x) => (float[n] y, float[n] z) {
        i = Cast <to = 6> (x) y = Cast <to = 1> (i) b = Cast <to = 9> (x) z = Cast <to = 1> (b) }"""),
    "units_that_broadcast": Trap("""(float[n] x) => (float[2,n] y, float[1,n] z)
        <float[2,1] ones = {1, 1}, float[1,1] zero = {0}> {
        m = Mul (x, ones) y = Neg (m) a = Add (x, zero) z = Neg (a) }"""),
    "units_on_the_left": Trap("""(float[n] x) => (float[n] y) <float one = {1}, float zero = {0}> {
        s = Sub (zero, x) d = Div (one, s) p = Pow (one, d) y = Add (d, p) }"""),
    "expand_from_one": Trap("""(float[n] x, float[m] z) => (float[?] y) {
        s = Shape (z) e = Expand (x, s) y = Neg (e) }"""),
    "slice_of_a_longer_axis": Trap("""(float[n] x) => (float[?] y, int64[1] s) <int64[1] a = {0}, int64[1] b = {8}> {
        c = Slice (x, a, b) y = Neg (c) s = Shape (c) }"""),
    "reshape_that_copies": Trap("""(float[n,6] x) => (float[?,2] y) <int64[3] a = {-1, 1, 2}, int64[2] b = {0, -1}> {
        r = Reshape (x, a) y = Reshape (r, b) }"""),
    "reshape_of_no_rows": Trap("""(float[n,m,2] x, float[n] score) => (float[?,2,m] y)
        <float least = {9}, int64[1] two = {2}> {
        keep = Greater (score, least) rows = Compress <axis = 0> (x, keep) k = Shape <end = 1> (rows)
        j = Shape <start = 1, end = 2> (x) s = Concat <axis = 0> (k, two, j) y = Reshape (rows, s) }"""),
    "negative_sizes": Trap("""(float[n] x) => (int64[1] q, int64[1] r, int64[1] t)
        <int64[1] a = {8}, int64[1] b = {2}> {
        s = Shape (x) d = Sub (s, a) q = Div (d, b) r = Mod (d, b) t = Mul (q, b) }"""),
    "names_in_branches": Trap("""(float[n] x) => (float[n] y) <bool c = {1}> {
        a = If (c) <then_branch = g1 () => (float[n] o) { t = Neg (x) o = Exp (t) },
                    else_branch = g2 () => (float[n] o) { o = Abs (x) }>
        b = If (c) <then_branch = g3 () => (float[n] o) { t = Relu (x) o = Sin (t) },
                    else_branch = g4 () => (float[n] o) { o = Abs (x) }>
        y = Add (a, b) }"""),
    "loop_state_from_a_constant": Trap("""(float[n] x) => (float[n] y) <int64 trips = {3}, float one = {1}> {
        outer = Identity (x)
        last, y = Loop (trips, "", one, x) <body = g (int64 i, bool c, float k, float[n] v)
            => (bool go, float next, float[n] sum) {
            go = Identity (c) next = Add (k, one) p = Mul (outer, k) sum = Add (v, p) }> }"""),
    "function_of_two_shapes": Trap("""(float[2,3] x, float[n,4] z) => (float[2,3] a, float[n,4] b) {
        a = local.Scaled <by = 1.0> (x) b = local.Scaled <by = 3.0> (z) }
        <domain: "local", opset_import: ["" : 18]> Scaled <by> (v) => (r) {
        s = Shape (v) k = Constant <value_float: float = @by> () e = Expand (k, s) r = Mul (v, e) }"""),
}  # fmt: skip

# A peer rewrites SOURCE<tab>OUT for each argument, or else each line of input, and tells its CPU time and any error.
PYTHON_PEER = """
import sys, time, onnx
{setup}
for job in sys.argv[1:] or sys.stdin:
    source, out = job.rstrip("\\n").split("\\t")
    start, fault = time.process_time(), ""
    try:
        {call}
    except Exception as error:
        fault = " ".join(repr(error).split())
    print("\\nverdict", time.process_time() - start, fault, flush=True)
"""
ONNXSIM_PEER = """
import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { env } from "onnxruntime-web";
import { simplify, versions } from "onnxsim";
env.wasm.numThreads = 1;
await versions();
for await (const job of process.argv.length > 1 ? process.argv.slice(1) : createInterface(process.stdin)) {
    const [source, out] = job.split("\\t"), start = process.cpuUsage();
    let fault = "";
    try {
        writeFileSync(out, (await simplify(readFileSync(source))).model);
    } catch (error) {
        fault = String(error).replace(/\\s+/g, " ");
    }
    const used = process.cpuUsage(start);
    console.log("\\nverdict", (used.user + used.system) / 1e6, fault);
    if (fault) process.exit();
}
"""
BASIC_LEVEL = """
import onnxruntime as ort
options = ort.SessionOptions()
options.graph_optimization_level, options.intra_op_num_threads = ort.GraphOptimizationLevel.ORT_ENABLE_BASIC, 1
"""


def python_peer(setup: str, call: str, python: object = sys.executable) -> list[str]:
    return [str(python), "-c", PYTHON_PEER.format(setup=setup, call=call)]


def onnxslim(dtype: str | None = None) -> list[str]:
    prefix = common.CACHE / "onnxslim"
    if not any(prefix.glob("conda-meta/onnxconverter-common-*")):
        packages = ["python=3.11", "onnx=1.22.0", "onnxruntime=1.26.0=*cpu*", "onnxslim=0.1.90"]
        packages += ["onnxconverter-common=1.16.0"]  # What onnxslim calls for float16.
        subprocess.run(["micromamba", "create", "-y", "-q", "-p", prefix, "-c", "conda-forge", *packages], check=True)
    setup = "import onnxruntime, onnxslim, onnxslim.core"
    return python_peer(setup, f"onnx.save(onnxslim.slim(source, dtype={dtype!r}), out)", prefix / "bin" / "python")


def onnxsim() -> list[str]:
    """Its makers' WebAssembly build, which has onnxoptimizer's passes within."""
    prefix = common.CACHE / "onnxsim"
    if not (prefix / "node_modules" / "onnxsim").exists():
        subprocess.run(["npm", "install", "--ignore-scripts", "--prefix", prefix, "onnxsim@0.7.3"], check=True)
    return ["env", "-C", str(prefix), "node", "--input-type=module", "--eval", ONNXSIM_PEER]


def onnxscript() -> list[str]:
    return python_peer(
        "import onnxscript.optimizer", "onnx.save(onnxscript.optimizer.optimize(onnx.load(source)), out)"
    )


def onnxruntime() -> list[str]:
    return python_peer(BASIC_LEVEL, "options.optimized_model_filepath = out; ort.InferenceSession(source, options)")


PEERS = {peer.__name__: peer for peer in (onnxsim, onnxslim, onnxscript, onnxruntime)}


class Peer:
    """Another project's tool, kept running between models, and replaced when it ends or hangs."""

    def __init__(self, command: list[str]) -> None:
        self.command = command
        self.child: Any = None

    def rewrite(self, source: Path, out: Path) -> str:
        """Why it wrote nothing; empty if it did its job."""
        if self.child is None:
            pipe = subprocess.PIPE
            self.child = subprocess.Popen(self.command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self.child.stdin.write(f"{source.absolute()}\t{out}\n".encode())
        self.child.stdin.flush()
        alarm = threading.Timer(convert.TIMEOUT_SECONDS, self.child.kill)
        alarm.start()
        line = next((line for line in self.child.stdout if line.startswith(b"verdict ")), b"verdict 0 crashed or hung")
        alarm.cancel()
        if fault := b" ".join(line.split()[2:]).decode(errors="replace"):
            self.child.kill()
            self.child.wait()
            self.child = None
        return fault


@functools.cache
def running(*command: str) -> Peer:
    return Peer(list(command))


def tool_fault(tool: str, source: Path, out: Path, *flags: str) -> str:
    status, report = common.run_tool(tool, "convert", source, *flags, "-o", out, timeout=convert.TIMEOUT_SECONDS)
    errors = [error["message"] for error in common.errors_of(report)]
    return "" if status == 0 and out.exists() and not errors else f"exit status {status}: {''.join(errors[:1])}"


def dims_of(value: onnx.ValueInfoProto) -> list[int | str | None]:
    dims = value.type.tensor_type.shape.dim
    return [dim.dim_value if dim.HasField("dim_value") else dim.dim_param or None for dim in dims]


def symbols_of(value: onnx.ValueInfoProto) -> dict[int, str]:
    """An input's symbolic sizes by axis, named as --dim names them."""
    return {axis: dim or f"{value.name}:{axis}" for axis, dim in enumerate(dims_of(value)) if not isinstance(dim, int)}


def write_trap(name: str, trap: Trap, parent: Path) -> Path:
    """Lay a trap out like a conformance case. Its expected outputs are onnxruntime's."""
    random = np.random.default_rng(0)

    def draw(value: onnx.ValueInfoProto, sizes: dict[str, int], spread: float) -> np.ndarray:
        shape = [sizes[dim] if isinstance(dim, str) else dim for dim in dims_of(value)]
        dtype = helper.tensor_dtype_to_np_dtype(value.type.tensor_type.elem_type)
        return np.array(random.normal(0, spread, shape) if dtype.kind == "f" else random.integers(2, size=shape), dtype)

    others = [f', "{domain}" : 1' for domain in ("local", "ai.onnx.ml") if f"{domain}." in trap.text]
    imports = f'"" : {trap.opset}' + "".join(others)
    model = onnx.parser.parse_model(f"<ir_version: 9, opset_import: [{imports}]> {name} {trap.text}")
    for value in list(model.graph.input):
        if value.name.startswith("w") or value.name == "preset":
            model.graph.initializer.append(numpy_helper.from_array(draw(value, {}, 0.5), value.name))
        if value.name.startswith("w"):
            model.graph.input.remove(value)
    onnx.checker.check_model(model, full_check=True)
    path = parent / name / "model.onnx"
    path.parent.mkdir()
    onnx.save(model, path)
    symbols = sorted({symbol for value in model.graph.input for symbol in symbols_of(value).values()})
    for index, sizes in enumerate(itertools.product(trap.sizes, repeat=len(symbols))):
        feed = {value.name: draw(value, dict(zip(symbols, sizes)), trap.spread) for value in model.graph.input}
        try:
            [outputs] = SANDBOX.call(convert.run_onnxruntime, path, [feed])
        except Failed:
            if index == 0:
                raise
            continue
        data = path.with_name(f"test_data_set_{index}")
        data.mkdir()
        for role, arrays in (("input", feed.values()), ("output", outputs)):
            for position, array in enumerate(arrays):
                onnx.save_tensor(numpy_helper.from_array(array), data / f"{role}_{position}.pb")
    return path.parent


class Case(convert.Case):
    """A model in one mode. The tool gets `given` and `flags`; `path` is the same in one file, its sizes fixed."""

    def __init__(self, folder: Path, mode: str, scratch: Path) -> None:
        super().__init__(folder, True, scratch)
        self.mode, self.given = mode, folder / "model.onnx"
        self.flags: list[str] = []
        self.model = onnx.load(self.given)
        self.slack = convert.EXPORTED_SLACK if mode in PARTS["exports"] else 1
        fed = len(fed_inputs(self.model))
        if mode == "dynamic":
            self.add_smaller_feeds()
        elif mode == "fixed":
            self.fix_sizes()
        elif mode == "trap" and self.model.graph.input[-1].name == "preset":
            for feed, data in zip(self.feeds, sorted(folder.glob("test_data_set_*"))):
                feed["preset"] = numpy_helper.to_array(onnx.load_tensor(data / f"input_{fed}.pb"))
        elif mode == "parameters":
            self.freeze(convert.parameter_names(folder))
        elif mode == "constant":
            self.freeze_all()
        left = len(fed_inputs(self.model))
        self.applies = left < fed if mode == "parameters" else mode != "constant" or left == 0
        self.path: Path = scratch / "source" / "model.onnx"
        self.path.parent.mkdir()
        onnx.save(self.model, self.path)
        if mode in PARTS["conformance"]:
            self.given = self.path

    def sizes(self) -> dict[str, int]:
        inputs, feed = fed_inputs(self.model), self.feeds[0]
        return {symbol: feed[v.name].shape[axis] for v in inputs for axis, symbol in symbols_of(v).items()}

    def add_smaller_feeds(self) -> None:
        """Keep those on which the source runs. A size named "a + b" follows its terms, and a cache starts empty."""
        whole = self.sizes()
        for symbol in (name for name in whole if " + " not in name):
            for size in sorted({whole[symbol] - 1, 1, 0} - {whole[symbol]} - (set() if symbol == "past" else {0})):
                sizes = whole | {symbol: size}
                sizes |= {name: sum(sizes[term] for term in name.split(" + ")) for name in whole if " + " in name}
                feed = dict(self.feeds[0])
                for value in fed_inputs(self.model):
                    for axis, name in symbols_of(value).items():
                        feed[value.name] = feed[value.name].take(np.arange(sizes[name]), axis)
                try:
                    self.expected += SANDBOX.call(convert.run_onnxruntime, self.path, [feed])
                except Failed:
                    continue
                self.feeds.append(feed)

    def fix_sizes(self) -> None:
        sizes, graph = self.sizes(), self.model.graph
        self.flags = [word for symbol, size in sizes.items() for word in ("--dim", f"{symbol}={size}")]
        del self.feeds[1:], self.expected[1:]
        for value in (*graph.input, *graph.output, *graph.value_info):
            for axis, symbol in symbols_of(value).items():
                value.type.tensor_type.shape.dim[axis].Clear()
                if symbol in sizes:
                    value.type.tensor_type.shape.dim[axis].dim_value = sizes[symbol]

    def freeze_all(self) -> None:
        del self.feeds[1:], self.expected[1:]
        if all(value.type.HasField("tensor_type") for value in self.model.graph.input):
            feed = self.feeds[0]
            self.model.graph.initializer.extend(numpy_helper.from_array(feed.pop(name), name) for name in list(feed))
            del self.model.graph.input[:]
            self.model.ir_version = max(self.model.ir_version, 4)

    def must_fold(self) -> bool:
        graph = self.model.graph
        words = {word for value in graph.output for word in convert.type_words(value.type)}
        words |= {TensorProto.DataType.Name(tensor.data_type).lower() for tensor in graph.initializer}
        return words <= FOLDED_TYPES and {node.op_type for node in graph.node} <= FOLDED_OPERATORS


def form_fault(case: Case, out: Path) -> str:
    """onnx.checker refuses some operators that onnxruntime's optimizer writes, so such a source is spared it."""
    if case.passes_full_check or not convert.checker_fault(case.path, full=False):
        return convert.form_fault(case, out, case.opset)
    model = onnx.load(out, load_external_data=False)
    if convert.opset_of(model) != case.opset or convert.interface_of(model) != convert.interface_of(case.model):
        return "the opset, or the graph's inputs or outputs, changed"
    known = {(node.domain, node.op_type) for node in nodes_of(case.model)}
    for node in nodes_of(model):
        if (node.domain, node.op_type) not in known and (node.domain or not defs.has(node.op_type, case.opset or 0)):
            return f"brings in {node.op_type}"
    return ""


def interface_fault(source: onnx.ModelProto, result: onnx.ModelProto) -> str:
    """An unnamed size may get a name, and a size of an output may become a number."""
    before, after = (fed_inputs(model) if source.ir_version < 4 else model.graph.input for model in (source, result))
    if [value.name for value in before] != [value.name for value in after]:
        return f"{len(after)} inputs are left of {len(before)}"
    for role, olds, news in (("input", before, after), ("output", source.graph.output, result.graph.output)):
        for old, new in zip(olds, news):
            was, now = dims_of(old), dims_of(new)
            named = [a is None and isinstance(b, str) for a, b in zip(was, now)]
            numbered = [role == "output" and not isinstance(a, int) and isinstance(b, int) for a, b in zip(was, now)]
            if len(was) != len(now) or not all(a == b or c or d for a, b, c, d in zip(was, now, named, numbered)):
                return f"{role} {old.name} is declared {now}, and was {was}"
    return f"the IR version rose to {result.ir_version}" if result.ir_version > max(source.ir_version, 4) else ""


def essentials(model: onnx.ModelProto) -> Counter[str]:
    """What equal numbers do not vouch for."""
    nodes = list(nodes_of(model))
    dequantized = {node.output[0] for node in nodes if node.op_type == "DequantizeLinear"}
    found = Counter("random draws" for node in nodes if node.op_type in convert.RANDOM_OPERATORS)
    operands = [name for node in nodes if node.op_type in PRODUCTS for name in node.input[:2]]
    return found + Counter("quantized operands" for name in operands if name in dequantized)


def bytes_of(path: Path) -> int:
    """The size of a model that has a folder to itself, with its external data."""
    return sum(file.stat().st_size for file in path.parent.iterdir() if file.is_file())


def node_count(model: onnx.ModelProto) -> int:
    return sum(1 for _ in nodes_of(model))


@dataclass(frozen=True)
class Result:
    name: str
    mode: str
    verdict: Verdict
    before: int
    after: int
    folded: bool = False
    must_fold: bool = False
    settled: bool = True

    def fault(self) -> str:
        reason = (
            self.verdict.reason if self.verdict.kind == "wrong" else "" if self.settled else "a second run changes it"
        )
        return reason and f"wrong: {self.name} {self.mode}: {reason[:300]}"


def judge_output(case: Case, out: Path) -> Verdict:
    if fault := form_fault(case, out):
        return Verdict("wrong", fault)
    model = onnx.load(out)
    if fault := interface_fault(case.model, model):
        return Verdict("wrong", fault)
    same = model.graph == case.model.graph and model.functions == case.model.functions
    verdict = Verdict("right") if same else convert.judge_numbers(case, out)
    if verdict.kind == "wrong":
        return verdict
    if case.mode != "constant" and (lost := essentials(case.model) - essentials(model)):
        return Verdict("wrong", "lost " + " and ".join(f"{count} {what}" for what, count in lost.items()))
    if bytes_of(out) > MAX_GROWTH * bytes_of(case.given) + SPARE_BYTES:
        return Verdict("wrong", f"grew from {bytes_of(case.given)} to {bytes_of(out)} bytes")
    return verdict


def judge(tool: str, peer: str | None, name: str, case: Case, scratch: Path) -> Result:
    def simplify(source: Path, out: Path, *flags: str) -> str:
        if peer:
            return running(*PEERS[peer]()).rewrite(source, out)
        return tool_fault(tool, source, out, "--simplify", *flags)

    out, again = (Path(tempfile.mkdtemp(dir=scratch)) / "model.onnx" for _ in range(2))
    before, must_fold = node_count(case.model), case.mode == "constant" and case.must_fold()
    if fault := simplify(case.path if peer else case.given, out, *case.flags):
        return Result(name, case.mode, Verdict("wrong", fault), before, before, must_fold=must_fold)
    verdict = judge_output(case, out)
    if verdict.kind == "wrong":
        return Result(name, case.mode, verdict, before, before, must_fold=must_fold)
    model = onnx.load(out)
    settled = not simplify(out, again) and onnx.load(again) == model
    folded = all(node.op_type in ("Constant", "Identity") for node in nodes_of(model))
    return Result(name, case.mode, verdict, before, node_count(model), folded, must_fold, settled)


def judge_case(tool: str, peer: str | None, folder: Path, mode: str) -> Result | None:
    with tempfile.TemporaryDirectory() as scratch:
        if mode == "trap":
            folder = write_trap(folder.name, TRAPS[folder.name], Path(scratch))
        case = Case(folder, mode, Path(scratch))
        if mode in PARTS["conformance"]:
            if case.random or not case.applies or convert.checker_fault(case.path, full=False):
                return None
        return judge(tool, peer, folder.name, case, Path(scratch))


def exports(options: argparse.Namespace) -> list[Path]:
    folders = common.exported_cases(options.models) if options.models else common.exported_cases()
    return [folder for folder in folders if options.only in folder.name]


def judge_part(options: argparse.Namespace, peer: str | None, part: str) -> list[Result]:
    if part == "conformance":
        folders = [folder for suite in convert.CONFORMANCE_SUITES for folder in common.conformance_cases(suite)]
    else:
        folders = exports(options) if part == "exports" else list(map(Path, TRAPS))
    pairs = [(folder, mode) for mode in PARTS[part] for folder in folders if options.only in folder.name]
    with ProcessPoolExecutor(options.jobs) as pool:
        futures = [pool.submit(judge_case, options.tool, peer, *pair) for pair in pairs]
        return [result for future in futures if (result := future.result())]


def record(options: argparse.Namespace) -> None:
    rows: dict[tuple[str, str], Sequence[object]] = {}
    for peer in PEERS:
        PEERS[peer]()
        for result in judge_part(options, peer, "exports"):
            key, count = (result.name, result.mode), "-" if result.verdict.kind == "wrong" else result.after
            rows[key] = [*rows.get(key, [*key, result.before]), count]
    lines: list[Sequence[object]] = [["model", "mode", "source", *PEERS], *(rows[key] for key in sorted(rows))]
    options.baseline.write_text("".join("\t".join(map(str, line)) + "\n" for line in lines))


def read_baseline(path: Path) -> dict[tuple[str, str, int], int]:
    """The fewest nodes that a peer left, by model, mode and the nodes it started from."""
    with open(path) as file:
        _, *rows = csv.reader(file, delimiter="\t")
    return {(name, mode, int(counts[0])): min(int(n) for n in counts if n != "-") for name, mode, *counts in rows}


def score_nodes(options: argparse.Namespace, mode: str, results: list[Result], misses: list[str]) -> tuple[str, bool]:
    """A result that is wrong counts with the nodes of its source."""
    baseline, ratios, worse = read_baseline(options.baseline), [], 0
    for result in results:
        best = baseline.get((result.name, mode, result.before))
        if best is None:
            raise SystemExit(f"{options.baseline} has no {result.name} of {result.before} nodes: see --record")
        ratios.append(max(result.after, 1) / best)
        line = f"{result.name} {mode}: {result.after} nodes left of {result.before}, the best peer leaves {best}"
        if result.after > max(MAX_WORST * best, best + SPARE_NODES):
            worse += 1
            misses += [] if result.verdict.kind == "wrong" else [line]
        if options.verbose:
            print(line)
    mean = statistics.geometric_mean(ratios)
    text = f"{mean:.3f} of the best peer's nodes (bar {MAX_MEAN[mode]:.2f}), {worse} models well behind it"
    sound = [ratio for ratio, result in zip(ratios, results) if result.verdict.kind != "wrong"]
    if 0 < len(sound) < len(ratios):
        text += f", {statistics.geometric_mean(sound):.3f} on the {len(sound)} that are not wrong"
    return text, mean <= MAX_MEAN[mode] and not worse


def score_folding(results: list[Result], misses: list[str]) -> tuple[str, bool]:
    due = [result for result in results if result.must_fold]
    folded = sum(result.folded for result in due)
    holds = folded >= MIN_FOLDED * len(due)
    misses += [f"not folded: {result.name}" for result in due if not result.folded and not holds]
    everything = sum(result.folded for result in results)
    return f"{everything} folded, with {folded}/{len(due)} of those due (bar {MIN_FOLDED:.0%})", holds


def cost_of(tool: str, peer: str | None, paths: list[Path]) -> tuple[float, float, int]:
    """Median CPU seconds over these models, the most MiB, and the nodes left in the last. A failure takes for ever."""
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch) / "model.onnx"
        costs = [speed.Cost() for _ in range(1 if peer else SPEED_ROUNDS * len(paths))]
        if peer:
            status, lines = speed.measure(costs[0], *PEERS[peer](), *(f"{path.absolute()}\t{out}" for path in paths))
            costs[0].cpu = sum(float(line.split()[1]) for line in lines if line.startswith("verdict "))
        else:
            runs = zip(costs, paths * SPEED_ROUNDS)
            status = any(speed.measure(cost, tool, "convert", path, "--simplify", "-o", out)[0] for cost, path in runs)
        if status or not out.exists():
            return math.inf, math.inf, 0
        nodes = node_count(onnx.load(out, load_external_data=False))
        rounds = [sum(cost.cpu for cost in costs[at : at + len(paths)]) for at in range(0, len(costs), len(paths))]
        return statistics.median(rounds), max(cost.rss for cost in costs), nodes


def score_speed(options: argparse.Namespace, misses: list[str]) -> tuple[str, bool]:
    speed.FOLDER.mkdir(parents=True, exist_ok=True)
    speed.CPU_SECONDS_PER_RUN = PEER_CPU_SECONDS
    scores, found = [], []
    for name, bars in SPEED_BARS.items():
        paths = [case / "model.onnx" for case in common.exported_cases()] if name == "exports" else speed.workload(name)
        seconds, memory, nodes = cost_of(options.tool, options.peer, paths)
        their_seconds, their_memory, their_nodes = cost_of(options.tool, SPEED_PEER, paths)
        if their_seconds == math.inf:
            raise SystemExit(f"{SPEED_PEER} failed on {name}")
        ours, theirs = f"{seconds:.3f} s, {memory:.0f} MiB", f"{their_seconds:.3f} s, {their_memory:.0f} MiB"
        print(f"{name}: {ours}; {SPEED_PEER} {theirs}")
        ratios = {"time": seconds / their_seconds, "memory": memory / their_memory}
        for key, bar in bars.items():
            if ratios[key] > bar:
                found.append(f"{name}: {key} is {ratios[key]:.3f}, the bar is {bar}")
        if name != "exports" and nodes > MAX_WORST * their_nodes:
            found.append(f"{name}: {nodes} nodes are left, and {SPEED_PEER} leaves {their_nodes}")
        scores.append(f"{name} {ratios['time']:.3f}")
    if not options.peer:
        small, large = scaling.median_seconds(options.tool, scaling.JOBS["simplify"])
        growth = large / small
        found += [] if growth <= MAX_TIME_GROWTH else [f"growth is {growth:.1f}, the bar is {MAX_TIME_GROWTH}"]
        scores.append(f"growth {growth:.1f}")
    misses += found
    return f"time over {SPEED_PEER}'s: {', '.join(scores)}", not found


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tool", default=common.DEFAULT_TOOL)
    parser.add_argument("--peer", choices=PEERS, help="score this simplifier in the tool's place")
    parser.add_argument("--part", choices=PARTS, action="append", help="only this part (repeatable)")
    parser.add_argument("--models", type=Path, metavar="FOLDER", help="only the exported models in this folder")
    parser.add_argument("--baseline", type=Path, default=BASELINE, metavar="FILE", help="the peers' counts of nodes")
    parser.add_argument("--record", action="store_true", help="write the baseline anew")
    parser.add_argument("--only", default="", metavar="SUBSTRING", help="only models whose name has this")
    parser.add_argument("--jobs", type=int, default=min(4, len(os.sched_getaffinity(0))))
    parser.add_argument("--verbose", action="store_true", help="list all misses, and each export's nodes")
    options = parser.parse_args()
    if options.record and (options.only or (options.models and options.baseline == BASELINE)):
        parser.error("--record writes a whole file: leave out --only, and give --models a --baseline of their own")
    return options


def main() -> None:
    options = parse_options()
    if options.record:
        return record(options)
    if options.peer:
        PEERS[options.peer]()
    elif not shutil.which(options.tool):
        raise SystemExit(f"{options.tool} is not built")
    usual = ["exports"] if options.models else [part for part in PARTS if part != "speed" or not options.only]
    scores: list[tuple[str, bool]] = []
    wrong: list[str] = []
    misses: list[str] = []
    for part in options.part or usual:
        if part == "speed":
            scores.append(score_speed(options, misses))
            continue
        judged = judge_part(options, options.peer, part)
        for mode, group in itertools.groupby(judged, lambda result: result.mode):
            results = list(group)
            faults = [fault for result in results if (fault := result.fault())]
            wrong += faults
            unverified = sum(result.verdict.kind == "unverified" for result in results)
            text, holds = f"{mode} {len(faults)}/{len(results)} wrong", not faults
            text += f", {unverified} unverified" if unverified else ""
            if mode in MAX_MEAN or mode == "constant":
                more, held = (
                    score_nodes(options, mode, results, misses) if mode in MAX_MEAN else score_folding(results, misses)
                )
                text, holds = f"{text}, {more}", holds and held
            scores.append((text, holds))
    summary = "simplify: " + ("; ".join(text for text, _ in scores) or "no models selected")
    holds = bool(scores) and all(held for _, held in scores)
    common.conclude(summary, holds, wrong + misses, show=len(wrong + misses) if options.verbose else 40)


if __name__ == "__main__":
    main()
