"""Does the module that `annotate --python` writes compute what its model does, and would a person keep it?

    py modules.py [--tool PATH] [--only SUBSTRING] [--every N]

Each exported model and each conformance case is written out, imported and run on its data sets. A conformance case is
tried again with its later inputs as weights, which makes layers of them. `--every` samples the cases without subgraphs.
None may be wrong; nine in ten of the exports in ONNX's own domain must be written. Models with types that PyTorch
cannot hold are left out. The awkward graphs in this file are held against onnxruntime.

In a float export, gradients must reach the parameters, and saved weights must load again. An export whose sizes and
branches do not depend on data must run on the meta device, in float16 too, and read no tensor as a Python number.
No module may hold a lambda, and ruff must pass all, with its own rules and with this project's.
"""

import argparse
import ast
import importlib.util
import re
import subprocess
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import common
import numpy as np
import onnx
import onnxruntime
import pytorch
import reexport
import safetensors.torch
import torch

ROOT = Path(__file__).resolve().parents[2]
MIN_WRITTEN = 0.9
# Their outputs pass through rounding or through a choice of boxes or experts, which no gradient crosses.
NOT_TRAINED = ("qdq", "quant", "qoperator", "int4", "rcnn", "detector", "router", "scikit")
DEPENDS_ON_DATA = reexport.CONTROL_FLOW | reexport.DATA_DEPENDENT
HEADER = '<ir_version: 10, opset_import: ["": 18, "local": 1]>\n'
LOCAL = '<domain: "local", opset_import: ["": 18, "local": 1]>\n'
NAMES = (
    "lambda None self torch F len zip tuple range int max min sum slice abs all reversed sorted x0 x1 q k v y i w "
    "forward training _modules __class__ a.b a_b a/b 1 v1 重み 偏り é print super tensors _ register_buffer T"
).split()
# Each takes x, float[3,2], and n, an int64 scalar that is 0, 1 and 3 in turn.
AWKWARD = {
    "nested": """(float[3,2] y, float[?,3,2] all) <float[2] inner = {1, -2}, float[2] zero = {0, 0}, int64 one = {1}> {
        y, all = Loop(n, "", x) <body = a (int64 i, bool go, float[3,2] v) => (bool on, float[3,2] w, float[3,2] v) {
            on = Identity(go)  late = Greater(i, one)
            w = If(late) <then_branch = b () => (float[3,2] t) <float[2] own = {3, 4}> { t = Mul(v, own) },
                else_branch = c () => (float[3,2] e) {
                    s, e = Scan(zero, v) <num_scan_inputs = 1, scan_output_directions = [1],
                        body = d (float[2] sum, float[2] row) => (float[2] next, float[2] each) {
                            next = Add(sum, row)  each = Mul(next, inner) }> }> }> }""",
    "swapped state": """(float[3,2] a, float[3,2] b, int64[?] steps) { m = Neg(x)  yes = Constant<value = bool {1}>()
        a, b, steps = Loop(n, yes, x, m) <body = f (int64 i, bool go, float[3,2] p, float[3,2] q)
            => (bool on, float[3,2] r, float[3,2] s, int64 j) {
            on = Equal(i, i)  r = Identity(q)  s = Add(p, q)  j = Identity(i) }> }""",
    "stored outputs": """(float[2] w, float[3,2] x, bool[2] flags, float[3,2] y, float[3,2] z)
        <float[2] w = {1, 2}, bool[2] flags = {1, 0}, float16[2] half = {15360, 16384}> {
        y = Where(flags, x, w)  wide = Cast<to = 1>(half)  z = Mul(x, wide) }""",
    "functions": """(float[3,2] y) {
        a = local.class<slope = 0.5>(x)  b = local.forward<alpha = 0.25>(a)  y = local.class(b) }"""
    + f"{LOCAL}class <slope: float = 0.75> (x) => (y) {{ y = LeakyRelu<alpha: float = @slope>(x) }}"
    + f"{LOCAL}forward <alpha> (x) => (y) {{ y = local.class<slope: float = @alpha>(x) }}",
    "shared statistics": """(float[3,2] y) <float[2] scale = {1, 2}, float[2] mean = {0, 1}, float[2] var = {2, 3}> {
        copy = Identity(mean)  y = local.Norm(x, scale, copy, var) }"""
    + f"{LOCAL}Norm (x, s, m, v) => (y) {{ y = BatchNormalization(x, s, s, m, v) }}",
    "widened inputs": """(int64[3,2] y) <int64[1,1] row = {1}, uint32[1,2] new = {7, 8},
        int64[3,2] rows = {2, 0, 1, 2, 0, 1}> { size = Abs(x)  u = Cast<to = 12>(size)
        twice = ScatterElements(u, rows, u)  stored = ScatterND(twice, row, new)  y = Cast<to = 7>(stored) }""",
    "long lists": f"""(float[3,2] y, int64[70] ints) {{ floats = Constant<value_floats = {[i / 4 for i in range(70)]}>()
        ints = Constant<value_ints = {list(range(70))}>()  sum = ReduceSum(floats)  y = Mul(x, sum) }}""",
    "names of values": "(float[3,2] out) <int64[2] pads = {1, 0}, int64[1] axes = {0}, int64[1] end = {3}> { "
    + " ".join(f'"{to}" = Add("{of}", x)' for of, to in zip(["x", *NAMES], NAMES))
    + ' padded = Pad<mode = "reflect">(T, pads, "", axes)  cut = Slice(padded, axes, end)  hard = Hardmax(cut)'
    + " out = Sum(hard, cut, len, q, x0) }",
    "names of weights": "(float[3,2] out) <"
    + ", ".join(f'float[2] "{name}" = {{{i}, 1}}' for i, name in enumerate(NAMES))
    + "> { out = Sum(x, "
    + ", ".join(f'"{name}"' for name in NAMES)
    + ") }",
}
SOURCES = []


def awkward_model(graph):
    return onnx.parser.parse_model(f"{HEADER}g (float[3,2] x, int64 n) => {graph}")


def first_inputs(case, model):
    fed = [info for info in model.graph.input if info.name not in {t.name for t in model.graph.initializer}]
    return pytorch.load_values(case / "test_data_set_0", "input", fed)


def written_module(tool, case, folder):
    status, report = common.run_tool(tool, "annotate", case / "model.onnx", "--python", folder / "model.py")
    if status == 1 and not list(folder.iterdir()):
        raise pytorch.NoCall(common.errors_of(report)[0]["message"])
    SOURCES.append((case.name, (folder / "model.py").read_text()))
    spec = importlib.util.spec_from_file_location("written", folder / "model.py")
    source = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(source)
    return source.Model()


def training_fault(module, inputs, folder):
    results = module(*inputs)
    results = results if isinstance(results, tuple) else [results]
    losses = [result.float().square().sum() for result in results if result.requires_grad]
    if losses:
        sum(losses).backward()
    unreached = [name for name, weight in module.named_parameters() if weight.grad is None]
    if unreached:
        return f"no gradient reaches {unreached}"
    if losses:
        torch.optim.SGD(module.parameters(), lr=1e-6).step()
    safetensors.torch.save_file(module.state_dict(), folder / "tuned.safetensors")
    saved, loaded = module.state_dict(), type(module)(folder / "tuned.safetensors").state_dict()
    torch.testing.assert_close(loaded, saved, rtol=0, atol=0, equal_nan=True)
    return None


def judge_awkward(tool, graph):
    model = awkward_model(graph)
    session = onnxruntime.InferenceSession(model.SerializeToString())
    with tempfile.TemporaryDirectory() as name:
        case, folder = Path(name), Path(name) / "written"
        folder.mkdir()
        onnx.save(model, case / "model.onnx")
        module = written_module(tool, case, folder)
        for count in (0, 1, 3):
            feed = {"x": np.linspace(-2, 3, 6, dtype=np.float32).reshape(3, 2), "n": np.array(count)}
            inputs = list(map(torch.tensor, feed.values()))
            got = module(*inputs)
            expected = list(map(torch.tensor, session.run(None, feed)))
            torch.testing.assert_close(list(got) if len(expected) > 1 else [got], expected)
        fault = training_fault(module, inputs, folder)
    return ("wrong", fault) if fault else ("right", "")


def device_fault(module, inputs, source):
    if re.search(r"\.(item|tolist)\(", source):
        return "it reads a tensor as Python numbers"
    floats = {weight.dtype for weight in module.state_dict().values() if weight.is_floating_point()}
    expected = module(*inputs)
    inputs = [tensor.to("meta") for tensor in inputs]
    try:
        results = module.to("meta")(*inputs)
        torch.testing.assert_close(results, torch.utils._pytree.tree_map(lambda t: t.to("meta"), expected))
        if floats == {torch.float32}:
            results = module.half()(*[t.half() if t.is_floating_point() else t for t in inputs])
            types = {t.dtype for t in torch.utils._pytree.tree_leaves(results) if t.is_floating_point()}
            assert types == {torch.float16}, f"half() gives {types}"
    except Exception as error:
        return f"on the meta device: {reexport.headline(error)}"
    return None


def judge(tool, case):
    model = onnx.load(case / "model.onnx")
    with tempfile.TemporaryDirectory() as folder:
        modules = []

        def run(feeds):
            modules[:] = modules or [written_module(tool, case, Path(folder))]
            result = modules[0](*feeds.values())
            return list(result) if len(model.graph.output) > 1 else [result]

        kind, why = pytorch.verdict(case, model, run)
        if kind not in ("right", "foreign") or not modules or case not in common.exported_cases():
            return kind, why
        inputs, fault = first_inputs(case, model), None
        if not any(word in case.name for word in NOT_TRAINED):
            fault = training_fault(modules[0], inputs, Path(folder))
        if not fault and not DEPENDS_ON_DATA & {node.op_type for node in pytorch.all_nodes(model)}:
            fault = device_fault(modules[0], inputs, SOURCES[-1][1])
    return ("wrong", fault) if fault else (kind, why)


def judge_with_weights(tool, case):
    """The case with all inputs but the first stored in the model, and the first one's sizes left open."""
    model, data = onnx.load(case / "model.onnx"), case / "test_data_set_0"
    inputs = model.graph.input
    if model.graph.initializer or not inputs or not all(info.type.HasField("tensor_type") for info in inputs):
        return "foreign", ""
    if pytorch.noise_of(model, dict.fromkeys((info.name for info in inputs), 1)) is None:  # It may be random.
        return "foreign", ""
    for index in range(1, len(inputs)):
        model.graph.initializer.append(onnx.load_tensor(data / f"input_{index}.pb"))
        model.graph.initializer[-1].name = inputs[index].name
    del inputs[1:]
    model.ir_version = max(model.ir_version, 4)
    for axis, size in enumerate(inputs[0].type.tensor_type.shape.dim):
        size.dim_param = f"size{axis}"
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / f"{case.name}_with_weights"
        (copy / data.name).mkdir(parents=True)
        onnx.save(model, copy / "model.onnx")
        for file in (data / "input_0.pb", *data.glob("output_*.pb")):
            (copy / data.name / file.name).symlink_to(file)
        return judge(tool, copy)


def style_faults():
    faults = [
        f"style: {name} has a lambda"
        for name, source in SOURCES
        if any(isinstance(part, ast.Lambda) for part in ast.walk(ast.parse(source)))
    ]
    tools = subprocess.run(ROOT / "scripts/lint-tools", stdout=subprocess.PIPE, text=True, check=True).stdout.strip()
    with tempfile.TemporaryDirectory() as folder:
        for number, (name, source) in enumerate(SOURCES):
            Path(folder, f"m{number}_{name}.py").write_text(source)
        for rules in (["--isolated"], ["--config", ROOT / "pyproject.toml"]):
            command = [Path(tools, "bin", "ruff"), "check", "--no-cache", "--output-format=concise", "-q"]
            lines = subprocess.run([*command, *rules, "."], cwd=folder, capture_output=True, text=True, check=False)
            faults += [f"style: {line}" for line in (lines.stdout + lines.stderr).splitlines()]
    return faults


def has_subgraph(case):
    return any(a.HasField("g") for node in onnx.load(case / "model.onnx").graph.node for a in node.attribute)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tool", default=common.DEFAULT_TOOL)
    parser.add_argument("--only", default="", metavar="SUBSTRING")
    parser.add_argument("--every", type=int, default=1, metavar="N")
    args = parser.parse_args()
    torch.set_num_threads(1)
    warnings.simplefilter("ignore")
    cases = [case for case in common.conformance_cases() if "_expanded" not in case.name or has_subgraph(case)]
    cases = [case for index, case in enumerate(cases) if index % args.every == 0 or has_subgraph(case)]
    suites = {
        "exported": (judge, common.exported_cases()),
        "conformance": (judge, cases),
        "with weights": (judge_with_weights, cases),
    }
    tallies, misses = {}, []
    for suite, (judge_case, cases) in suites.items():
        tally = tallies[suite] = Counter()
        for case in (case for case in cases if args.only in case.name):
            kind, why = judge_case(args.tool, case)
            tally[kind] += 1
            misses += [f"{kind}: {suite}: {case.name}: {why}"] if kind in ("wrong", "no call") else []
    tally = tallies["awkward"] = Counter()
    for name in (name for name in AWKWARD if args.only in f"awkward {name}"):
        try:
            kind, why = judge_awkward(args.tool, AWKWARD[name])
        except Exception as error:
            kind, why = "wrong", repr(error)
        tally[kind] += 1
        misses += [f"{kind}: {name}: {why}"] if why else []
    exported = tallies["exported"]
    holds = exported["right"] >= MIN_WRITTEN * (exported["right"] + exported["no call"])
    holds &= not any(tally["wrong"] for tally in tallies.values())
    styles = style_faults()
    common.conclude(
        "modules: "
        + "; ".join(f"{s} {pytorch.score(t)}" for s, t in tallies.items())
        + f"; {len(styles)} faults of style",
        holds and not styles,
        sorted(misses + styles, reverse=True),
    )


if __name__ == "__main__":
    main()
