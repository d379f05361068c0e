"""Judge onnxvet on ONNX files that other projects wrote, with ONNX Runtime (CPU, unoptimised) as the judge.

    py wild.py [--tool PATH | --peer] --models FOLDER [--part PART...] [--only SUBSTRING] [--every N]
    py wild.py --fill --repos DIR --models FOLDER       # copy the files that are only listed out of git clones

The files are those in FOLDER's manifest.tsv or, if it has none, every .onnx file under it. They come without data, so
the runtime is fed made-up inputs at several sizes, and up to two data sets that run are kept. A file then
    runs, is refused (no session can be made, optimised or not), or has no verdict (it loads but no made-up input
    runs, loading depends on optimisation or on the machine's locales, or the runtime crashes or hangs).

    check    On a file that runs, `check` must exit 0, also with --target; else it is a false alarm, unless the file is
             "off spec": onnx.checker's full check refuses it too, it declares a shape that it does not compute, or
             FOLDER's invalid.tsv says why. On a refused file, `check --target` should exit 1; else it is a miss. Any
             other exit status, on any file, is a crash.
    shapes   As in shapes.py: every node output of the main graph, inferred from the inputs alone.
    fix      A file that runs and fails `check` should come out of `convert --fix` sound, and computing the same.
    convert  To each of OPSETS but the file's own, where that opset has the types of its inputs and outputs. The result
             is right, refused, wrong (other outputs, does not run, or fails onnx.checker though the source passes), or
             unverified (the runtime lacks a kernel for it). Here and below, a file that fails `check` is fixed first.
    simplify `convert --simplify` is right or wrong as a conversion is, and a second run must change nothing.
    pytorch  The module of `annotate --python` is right, refused or wrong. Files with inputs or outputs that PyTorch
             cannot hold are left out.

Outputs of models that draw random numbers are judged by their shapes alone. Other numbers are unverified, not wrong,
where the runtime's own are in doubt: they hold NaN, onnx.reference gives others, or they leave the tolerance when the
inputs and weights move by a few roundings. What the runtime and PyTorch said is cached by the hashes of the files, so a
rerun pays only for what the tool now writes differently. --peer scores the onnx package (checker, shape inference,
version converter) in the tool's place. --verbose also lists refusals, warnings, unknown shapes and unjudged files.

The bars on shares are those of the whole corpus: one refusal can move the share of a sample by two points. So with
--every, only a wrong result, a false alarm or a crash fails.
"""

from __future__ import annotations

import argparse
import contextlib
import csv
import hashlib
import importlib.util
import math
import pickle
import re
import resource
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import convert
import numpy as np
import onnx
import onnxruntime as ort
import shapes
from common import CACHE, DEFAULT_TOOL, conclude, errors_of, run_tool
from convert import SANDBOX, Died, Failed, Feeds, Outputs
from onnx import TensorProto, helper, numpy_helper

MAX_FALSE_ALARMS = 0
MAX_WRONG = 0
MIN_CAUGHT = 0.98
MAX_WARNED = 0.10
MIN_EXACT = 0.95
MIN_RIGHT = {"fix": 0.93, "convert up": 0.99, "convert down": 0.94, "simplify": 0.99, "pytorch": 0.94}

PARTS = ("check", "shapes", "fix", "convert", "simplify", "pytorch")
OPSETS = (11, 13, 17, 21)
TARGET = "onnxruntime-1.26"
STORE = CACHE / "wild"
METHOD = 1  # Raise it to drop the cached answers when the way of asking changes.
TIMEOUT_SECONDS = 60
MEMORY_BYTES = 6 << 30
MAX_ELEMENTS = 1 << 22

# Errors allowed in PyTorch beyond pytorch.py's: outright, and as a share of the largest value.
NEGLIGIBLE = 1e-6
HALF_NOISE = 1e-2
DEEP_NODES, DEEP_NOISE = 50, 5e-3

# Sizes to try for symbolic dimensions: (the first axis, the others, a step that sets the others apart).
SIZES = ((2, 3, 1), (1, 64, 32), (2, 4, 0), (1, 1, 0), (1, 3, 0), (1, 8, 0), (1, 96, 0), (1, 512, 0), (1, 16000, 0))
MIN_IMAGE_SIDE = 32  # The runtime pools an image that is smaller than the window, which the specification does not.
UNKNOWN_RANK_SHAPES = ((2, 3), (1, 3, 8, 8), (2, 4, 4), (1,), ())
INTEGER_RANGES = ((0, 2), (1, 2), (0, 1))
PLAIN, OPTIMISED = ort.GraphOptimizationLevel.ORT_DISABLE_ALL, ort.GraphOptimizationLevel.ORT_ENABLE_ALL
NUMBERS_DIFFER = re.compile("elements differ|values are off")

Outcome = tuple[str, str]
T = TypeVar("T")


@dataclass
class Ruling:
    """What the runtime made of a file: it "runs", is "refused", or has "no verdict"."""

    kind: str
    reason: str = ""
    feeds: Feeds = field(default_factory=list)
    outputs: Outputs = field(default_factory=list)


@dataclass
class Score:
    """Counts by part and outcome, with a line for each fault, each gap and, for --verbose, each remark."""

    counts: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    faults: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def add(self, part: str, outcome: str, name: str, reason: str = "", count: int = 1) -> None:
        self.counts[part][outcome] += count
        if reason:
            faulty = outcome.startswith(("wrong", "false alarm", "crash"))
            lines = self.faults if faulty else self.gaps if outcome == "miss" else self.remarks
            lines.append(f"{part} {outcome}: {name}: {' '.join(reason.split())[:400]}")

    def share(self, part: str, outcome: str) -> float:
        return self.counts[part][outcome] / total if (total := self.counts[part].total()) else 1.0

    def figure(self, part: str, outcome: str, bar: float) -> str:
        counts = self.counts[part]
        return f"{counts[outcome]}/{counts.total()} {outcome} ({self.share(part, outcome):.1%}, bar {bar:.1%})"


# The corpus


def digest_of(*contents: bytes) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()


def manifest(folder: Path) -> list[dict[str, str]]:
    with (folder / "manifest.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def place_of(folder: Path, row: dict[str, str]) -> Path:
    """Small files lie beside the manifest, and the others in the cache."""
    beside = folder / row["repo"].replace("/", "+") / f"{row['sha256'][:8]}-{Path(row['path']).name}"
    return beside if beside.exists() else STORE / f"{row['sha256']}.onnx"


def corpus(folder: Path) -> dict[str, Path]:
    """Every file by name, present or not."""
    if (folder / "manifest.tsv").exists():
        return {f"{row['repo']}/{row['path']}": place_of(folder, row) for row in manifest(folder)}
    return {str(path.relative_to(folder)): path for path in sorted(folder.rglob("*.onnx"))}


def invalid(folder: Path) -> set[str]:
    """The files that break the specification, though the runtime and onnx.checker let them through."""
    path = folder / "invalid.tsv"
    return {line.split("\t")[0] for line in path.read_text("utf-8").splitlines()} if path.exists() else set()


def read_from_clone(repos: Path, row: dict[str, str]) -> bytes | None:
    """A listed file's content, from a clone at or directly under OWNER/NAME, OWNER+NAME or NAME."""
    names = (row["repo"], row["repo"].replace("/", "+"), row["repo"].partition("/")[2])
    roots = [repos / name for name in names if (repos / name).is_dir()]
    for clone in (clone for root in roots for clone in (root, *filter(Path.is_dir, sorted(root.iterdir())))):
        command = ["git", "-C", str(clone), "cat-file", "blob", f"{row['commit']}:{row['path']}"]
        content = subprocess.run(command, capture_output=True, check=False).stdout
        if digest_of(content) == row["sha256"]:
            return content
    return None


def fill(folder: Path, repos: Path) -> None:
    rows, absent = manifest(folder), []
    STORE.mkdir(parents=True, exist_ok=True)
    for row in (row for row in rows if not place_of(folder, row).exists()):
        if (content := read_from_clone(repos, row)) is None:
            absent.append(f"not found: {row['repo']} {row['commit']} {row['path']}")
        else:
            place_of(folder, row).write_bytes(content)
    conclude(f"wild: {len(rows) - len(absent)}/{len(rows)} files are present", not absent, absent)


def cached(key: str, compute: Callable[[], T]) -> T:
    path = STORE / f"answers-{METHOD}-ort{ort.__version__}" / key
    if not path.exists():
        answer = pickle.dumps(compute())
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
            draft.write(answer)
        Path(draft.name).replace(path)
    return pickle.loads(path.read_bytes())


# Asking the runtime. These functions run in the sandbox's child process.


def session_of(model: Path | bytes, level: ort.GraphOptimizationLevel) -> ort.InferenceSession:
    options = ort.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level, options.graph_optimization_level = 1, 4, level
    return ort.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def name_open_dimensions(model: onnx.ModelProto) -> onnx.ModelProto:
    """Name the inputs' dimensions that have neither size nor name. Some producers write -1 for them."""
    for position, value in enumerate(model.graph.input):
        for axis, dim in enumerate(value.type.tensor_type.shape.dim):
            if not dim.dim_param and (not dim.HasField("dim_value") or dim.dim_value < 0):
                dim.dim_param = f"input{position}_axis{axis}"
    return model


def made_up_inputs(model: onnx.ModelProto, attempt: int, integers: tuple[int, int]) -> dict[str, Any]:
    first, other, step = SIZES[attempt]
    random = np.random.default_rng(attempt)
    sizes: dict[str, int] = {}

    def size(axis: int, rank: int, dim: onnx.TensorShapeProto.Dimension) -> int:
        fresh = other + step * (len(sizes) % 3) if axis else first
        if rank == 4 and axis >= 2 and step and fresh < MIN_IMAGE_SIDE:
            fresh += MIN_IMAGE_SIDE
        return sizes.setdefault(dim.dim_param, fresh) if dim.dim_param else dim.dim_value

    def value(kind: onnx.TypeProto) -> Any:
        if kind.HasField("sequence_type"):
            return [value(kind.sequence_type.elem_type) for _ in range(2)]
        if kind.HasField("optional_type"):
            return value(kind.optional_type.elem_type)
        if kind.HasField("map_type"):
            return {"a": 0.5} if kind.map_type.key_type == TensorProto.STRING else {1: 0.5}
        tensor, shape = kind.tensor_type, UNKNOWN_RANK_SHAPES[attempt % len(UNKNOWN_RANK_SHAPES)]
        if tensor.HasField("shape"):
            shape = tuple(size(axis, len(tensor.shape.dim), dim) for axis, dim in enumerate(tensor.shape.dim))
        if math.prod(shape) > MAX_ELEMENTS:
            raise ValueError("the input would be too large")
        dtype = helper.tensor_dtype_to_np_dtype(tensor.elem_type)
        if dtype.kind == "O":
            return np.full(shape, "a", dtype)
        if dtype.kind in "iu":
            return np.asarray(random.integers(*((0, 100) if dtype.itemsize == 1 else integers), shape), dtype)
        numbers = random.standard_normal(shape) if attempt % 2 else random.uniform(0.1, 1, shape)
        return np.asarray(numbers > 0.5 if dtype.kind == "b" else numbers, dtype)

    return {info.name: value(info.type) for info in convert.fed_inputs(model)}


def ask_runtime(path: Path) -> tuple[str, str, Feeds, Outputs]:
    try:
        session = session_of(path, PLAIN)
    except Exception as refusal:
        reason = str(refusal).replace(str(path), "")
        try:
            session_of(path, OPTIMISED)
        except Exception:
            return "no verdict" if "locale" in reason else "refused", reason, [], []
        return "no verdict", f"loads only if optimised: {reason}", [], []
    model = name_open_dimensions(onnx.load(path, load_external_data=False))
    kinds = [info.type.tensor_type for info in convert.fed_inputs(model)]
    fixed = all(kind.HasField("shape") and not any(dim.dim_param for dim in kind.shape.dim) for kind in kinds)
    counts = any(kind.elem_type in (TensorProto.INT32, TensorProto.INT64) for kind in kinds)
    ranges = INTEGER_RANGES if counts else INTEGER_RANGES[:1]
    if any(node.op_type == "ReverseSequence" for node in model.graph.node):
        ranges = ((1, 3),)  # The runtime does not write the output of a sequence of length 0.
    feeds: Feeds = []
    outputs: Outputs = []
    reasons = []
    for attempt in range(2 if fixed else len(SIZES)):
        for integers in ranges:
            try:
                feed = made_up_inputs(model, attempt, integers)
                outputs.append(session.run(None, feed))
            except Exception as error:
                reasons.append(str(error))
            else:
                feeds.append(feed)
                break
        if len(feeds) == 2:
            break
    return ("runs", "", feeds, outputs) if feeds else ("no verdict", f"loads, but: {reasons[0]}", [], [])


def run_nudged(path: Path, feeds: Feeds) -> Outputs:
    random = np.random.default_rng(0)

    def nudged(x: Any) -> Any:
        if not isinstance(x, np.ndarray) or x.dtype.kind != "f":
            return x
        return np.asarray(x * (1 + np.finfo(x.dtype).eps * random.integers(-4, 5, x.shape)), x.dtype)

    model = onnx.load(path)
    for tensor in model.graph.initializer:
        if tensor.data_type == TensorProto.FLOAT and len(tensor.dims) > 1:
            tensor.CopyFrom(numpy_helper.from_array(nudged(numpy_helper.to_array(tensor)), tensor.name))
    session = session_of(model.SerializeToString(), PLAIN)
    return [session.run(None, {name: nudged(x) for name, x in feed.items()}) for feed in feeds]


def observe_shapes(path: Path, feeds: Feeds) -> dict[str, shapes.Truth]:
    data_sets = [{name: numpy_helper.from_array(x) for name, x in feed.items()} for feed in feeds]
    return shapes.observe(onnx.load(path), data_sets)


def run_module(source: Path, path: Path, feeds: Feeds, expected: Outputs, random: bool) -> Outcome:
    import pytorch
    import torch

    torch.set_num_threads(1)
    model = onnx.load(path)
    specification = importlib.util.spec_from_file_location("written", source)
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    network = module.Model()
    for feed, outputs in zip(feeds[:1] if random else feeds, expected):  # Only the first holds probabilities.
        inputs = {name: pytorch.to_torch(value) for name, value in feed.items()}
        halves = any(getattr(value, "dtype", None) == np.float16 for value in feed.values())
        noise = None if random else pytorch.noise_of(model, inputs)
        if noise and (halves or len(model.graph.node) >= DEEP_NODES):
            noise = max(noise, HALF_NOISE if halves else DEEP_NOISE)
        with torch.no_grad():
            result = network(*inputs.values())
        results = list(result) if isinstance(result, tuple) else [result]
        for got, want in zip(results, pytorch.to_torch(outputs), strict=True):
            floats = all(isinstance(x, torch.Tensor) and x.is_floating_point() for x in (got, want))
            if floats and halves and want.isfinite().all() and not got.isfinite().all():
                return "unverified", "float16 overflows, where the runtime computes in float"
            negligible = floats and got.shape == want.shape and torch.allclose(got.to(want), want, 0, NEGLIGIBLE)
            pytorch.compare(got, want, None if negligible else noise)
    return "right", ""


class Case:
    """One file, and what the judges say of it."""

    def __init__(self, name: str, path: Path) -> None:
        self.name, self.path, self.digest = name, path, digest_of(path.read_bytes())
        self.ruling = Ruling(*cached(f"{self.digest}.ruling", self.rule))

    def rule(self) -> tuple[str, str, Feeds, Outputs]:
        try:
            return SANDBOX.call(ask_runtime, self.path)
        except Failed as error:
            return "no verdict", f"the runtime {error}", [], []

    @cached_property
    def model(self) -> onnx.ModelProto:
        return onnx.load(self.path, load_external_data=False)

    @cached_property
    def checker_fault(self) -> str:
        return cached(f"{self.digest}.checker", lambda: convert.checker_fault(self.path, full=True))

    def doubt(self) -> str:
        """Why the runtime's numbers for this file cannot be trusted; empty if they can."""
        tensors = (x for outputs in self.ruling.outputs for x in outputs if isinstance(x, np.ndarray))
        if any(x.dtype.kind == "f" and np.isnan(x).any() for x in tensors):
            return "the runtime gives NaN"
        for doubt, run in (("the runtime is unsteady", run_nudged), ("the reference differs", convert.run_reference)):
            with contextlib.suppress(Failed):
                outputs = SANDBOX.call(run, self.path, self.ruling.feeds)
                if convert.difference(outputs, self.ruling.outputs, convert.EXPORTED_SLACK):
                    return doubt
        return ""

    def weigh(self, kind: str, reason: str) -> Outcome:
        """Other numbers are no fault where the runtime's own are in doubt."""
        if kind == "wrong" and NUMBERS_DIFFER.search(reason) and (doubt := self.doubt()):
            return "unverified", f"{doubt}: {reason}"
        return kind, reason

    @cached_property
    def random(self) -> bool:
        """Whether it draws random numbers, or gives what is not defined: an unsorted TopK, an old Dropout's mask."""
        outputs = {info.name for info in self.model.graph.output}
        old = (convert.opset_of(self.model) or 0) < 12
        return any(
            node.op_type in convert.RANDOM_OPERATORS
            or ("Dropout" in node.op_type and (len(node.input) > 2 or (old and outputs & set(node.output[1:]))))
            or (node.op_type == "TopK" and any(a.name == "sorted" and not a.i for a in node.attribute))
            for node in convert.nodes_of(self.model)
        )


# The parts


def first_error(report: dict[str, Any]) -> str:
    return next((f"[{error['rule']}] {error['message']}" for error in errors_of(report)), "no error is reported")


def judge_check(args: argparse.Namespace, case: Case, score: Score) -> None:
    def ask(*options: str) -> tuple[str, list[dict[str, Any]]]:
        if args.peer:
            return case.checker_fault, []
        status, report = run_tool(args.tool, "check", *options, case.path, timeout=TIMEOUT_SECONDS)
        if status not in (0, 1) or not report:
            score.add("check", "crash", case.name, f"exit status {status}")
        findings = [finding for model in report.get("models", []) for finding in model["findings"]]
        return first_error(report) if status else "", [f for f in findings if f["severity"] == "warning"]

    targeted, _ = ask("--target", TARGET)
    if case.ruling.kind == "runs":
        plain, warnings = ask()
        error = plain or targeted
        off_spec = case.checker_fault or error.startswith("[shape/declared]") or case.name in invalid(args.models)
        outcome = "passed" if not error else "off spec" if off_spec else "false alarm"
        score.add("running", outcome, case.name, error)
        rules = {warning["rule"]: warning["message"] for warning in reversed(warnings)}
        remark = "; ".join(f"[{rule}] {message[:120]}" for rule, message in rules.items())
        score.add("warnings", "warned" if warnings else "silent", case.name, remark)
    elif case.ruling.kind == "refused":
        score.add("refused", "caught" if targeted else "miss", case.name, "" if targeted else case.ruling.reason)
    else:
        score.add("unjudged", "failed" if targeted else "passed", case.name, f"{targeted} / {case.ruling.reason}")


def sizes_in(model: onnx.ModelProto, feed: dict[str, Any]) -> shapes.Bindings:
    """The size of every input's dimensions, both by name and as input:axis."""
    given = {tensor.name: tensor.dims for tensor in model.graph.initializer}
    given |= {name: value.shape for name, value in feed.items() if isinstance(value, np.ndarray)}
    return {
        symbol: size
        for info in model.graph.input
        for axis, (dim, size) in enumerate(zip(info.type.tensor_type.shape.dim, given.get(info.name, ())))
        for symbol in filter(None, (dim.dim_param, f"{info.name}:{axis}"))
    }


def judge_shapes(args: argparse.Namespace, case: Case, score: Score, scratch: Path) -> None:
    def observe() -> dict[str, shapes.Truth]:
        try:
            return SANDBOX.call(observe_shapes, case.path, case.ruling.feeds)
        except Failed:
            return {}

    if not (truths := cached(f"{case.digest}.shapes", observe)):
        return
    model = shapes.stripped(name_open_dimensions(onnx.load(case.path)))
    bindings = [sizes_in(model, feed) for feed in case.ruling.feeds]
    bare = shapes.Case("wild", "bare", model, bindings, truths)
    try:
        claims = SANDBOX.call(shapes.ask_onnx, bare) if args.peer else shapes.ask_tool(args.tool, scratch, bare)
    except Failed:
        claims = {}
    size_of = shapes.peer_size_of if args.peer else shapes.size_of
    found: dict[str, list[str]] = defaultdict(list)
    for name, truth in truths.items():
        claim = claims.get(name, shapes.Claim() if args.peer else None)
        outcome, reason = shapes.judge(claim, truth, bindings, size_of)
        found[outcome].append(f"{name!r} {reason}")
    for outcome, lines in found.items():
        reason = "" if outcome == "exact" else f"{len(lines)} of {len(truths)}, first {lines[0]}"
        score.add("shapes", outcome, case.name, reason, len(lines))


def shapes_of(outputs: Any) -> Any:
    return [shapes_of(item) for item in outputs] if isinstance(outputs, list) else np.shape(outputs)


def judge_converted(case: Case, path: Path, opset: int) -> Outcome:
    model = onnx.load(path, load_external_data=False)
    if convert.opset_of(model) != opset or convert.interface_of(model) != convert.interface_of(case.model):
        return "wrong", "the opset, inputs or outputs are not as asked"
    if not case.checker_fault and (fault := convert.checker_fault(path, full=True)):
        return "wrong", f"onnx.checker: {fault}"
    try:
        outputs = SANDBOX.call(convert.run_onnxruntime, path, case.ruling.feeds)
    except Failed as error:
        excused = isinstance(error, Died) or convert.RUNTIME_LIMIT.search(str(error))
        return "unverified" if excused else "wrong", str(error).replace(str(path), "")
    if case.random:
        fault = "" if shapes_of(outputs) == shapes_of(case.ruling.outputs) else "other shapes"
    else:
        fault = convert.difference(outputs, case.ruling.outputs, convert.EXPORTED_SLACK)
    return case.weigh("wrong" if fault else "right", fault)


def refusal(tool: str, out: Path, *arguments: object) -> Outcome | None:
    """Have the tool write `out`. Returns the outcome if it does not."""
    out.unlink(missing_ok=True)
    status, report = run_tool(tool, *arguments, out, timeout=TIMEOUT_SECONDS)
    if status == 0 and out.exists():
        return None
    if status == 1 and errors_of(report) and not out.exists():
        return "refused", first_error(report)
    return "wrong", f"exit status {status}, and {'an' if out.exists() else 'no'} output file"


def repaired(tool: str, case: Case, scratch: Path) -> Path | None:
    """The file itself if it passes `check`, else what --fix makes of it, if anything."""
    if run_tool(tool, "check", case.path, timeout=TIMEOUT_SECONDS)[0] == 0:
        return case.path
    out = scratch / "fixed.onnx"
    return None if refusal(tool, out, "convert", case.path, "--fix", "-o") else out


def judge_fix(args: argparse.Namespace, case: Case, score: Score, scratch: Path) -> None:
    def judge(path: Path) -> Outcome:
        if run_tool(args.tool, "check", path, timeout=TIMEOUT_SECONDS)[0]:
            return "wrong", "the result fails check"
        return judge_converted(case, path, convert.opset_of(onnx.load(path, load_external_data=False)))

    if (path := repaired(args.tool, case, scratch)) != case.path:
        outcome, reason = judge(path) if path else ("refused", "nothing is written")
        score.add("fix", outcome, case.name, reason)


def converted(args: argparse.Namespace, case: Case, opset: int, out: Path) -> Outcome:
    if args.peer:
        try:
            SANDBOX.call(convert.run_peer, "onnx", case.path, opset, out)
        except Failed as error:
            return "wrong" if isinstance(error, Died) else "refused", str(error)
    else:
        source = repaired(args.tool, case, out.parent) or case.path
        if outcome := refusal(args.tool, out, "convert", source, "--opset", opset, "-o"):
            return outcome
    return cached(f"{case.digest}.{digest_of(out.read_bytes())}.{opset}", lambda: judge_converted(case, out, opset))


def judge_convert(args: argparse.Namespace, case: Case, score: Score, scratch: Path) -> None:
    own = convert.opset_of(case.model)
    words = {word for side in convert.interface_of(case.model) for _, kind in side for word in kind}
    for opset in OPSETS if own else ():
        if opset != own and words <= convert.type_words_at(opset):
            outcome, reason = converted(args, case, opset, scratch / "converted.onnx")
            score.add(f"convert {'up' if opset > own else 'down'}", outcome, f"{case.name} {own}->{opset}", reason)


def judge_simplify(args: argparse.Namespace, case: Case, score: Score, scratch: Path) -> None:
    source, out, again = repaired(args.tool, case, scratch), scratch / "simple.onnx", scratch / "again.onnx"
    if not source:
        return
    outcome = refusal(args.tool, out, "convert", source, "--simplify", "-o")
    if not outcome and (
        refusal(args.tool, again, "convert", out, "--simplify", "-o") or onnx.load(again) != onnx.load(out)
    ):
        outcome = "wrong", "a second run changes it"
    if not outcome:
        key = f"{case.digest}.{digest_of(out.read_bytes())}.simplify"
        outcome = cached(key, lambda: judge_converted(case, out, convert.opset_of(case.model)))
    score.add("simplify", outcome[0], case.name, outcome[1])


def is_plain(value: Any) -> bool:
    """Whether PyTorch can hold this input or output."""
    if isinstance(value, list):
        return all(map(is_plain, value))
    return isinstance(value, np.ndarray) and value.dtype.kind in "biuf"


def judge_pytorch(args: argparse.Namespace, case: Case, score: Score, scratch: Path) -> None:
    def run() -> Outcome:
        try:
            return SANDBOX.call(run_module, source, case.path, case.ruling.feeds, case.ruling.outputs, case.random)
        except Failed as error:
            return "unverified" if isinstance(error, Died) else "wrong", str(error)

    if not is_plain([*case.ruling.feeds[0].values(), *case.ruling.outputs[0]]):
        return
    source, weights = scratch / "module.py", scratch / "module.safetensors"
    weights.unlink(missing_ok=True)
    model = repaired(args.tool, case, scratch) or case.path
    if not (outcome := refusal(args.tool, source, "annotate", model, "--python")):
        written = digest_of(*(file.read_bytes() for file in (source, weights) if file.exists()))
        outcome = cached(f"{case.digest}.{written}.pytorch", lambda: case.weigh(*run()))
    score.add("pytorch", outcome[0], case.name, outcome[1])


def summary(score: Score, sampled: bool) -> tuple[list[str], bool]:
    """The figures of the parts that were judged, and whether all their bars hold."""
    counts = score.counts
    figures, holds, enough = [], True, True
    if counts["running"] or counts["refused"] or counts["unjudged"]:
        alarms = counts["running"]["false alarm"]
        holds &= alarms <= MAX_FALSE_ALARMS and not counts["check"]["crash"]
        enough &= score.share("refused", "caught") >= MIN_CAUGHT and score.share("warnings", "silent") >= 1 - MAX_WARNED
        figures.append(
            f"check {alarms}/{counts['running'].total()} false alarms "
            f"(and {counts['running']['off spec']} off spec), {score.figure('refused', 'caught', MIN_CAUGHT)}, "
            f"{score.figure('warnings', 'silent', 1 - MAX_WARNED)}, {counts['check']['crash']} crashes"
        )
    for part, bar in ({"shapes": MIN_EXACT} | MIN_RIGHT).items():
        outcome = "exact" if part == "shapes" else "right"
        if counts[part]:
            holds &= counts[part]["wrong"] <= MAX_WRONG
            enough &= score.share(part, outcome) >= bar
            others = [f"{counts[part][kind]} {kind}" for kind in ("refused", "unverified") if counts[part][kind]]
            figures.append(
                ", ".join([f"{part} {score.figure(part, outcome, bar)}", *others, f"{counts[part]['wrong']} wrong"])
            )
    return figures, holds and (enough or sampled) and bool(figures)


def cases(files: dict[str, Path]) -> Iterator[Case]:
    return (Case(name, path) for name, path in files.items() if path.exists())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tool", default=DEFAULT_TOOL, metavar="PATH")
    parser.add_argument("--peer", action="store_true", help="score the onnx package instead")
    parser.add_argument("--models", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--part", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--only", default="", metavar="SUBSTRING", help="judge only files with this in repo/path")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="judge only every Nth file")
    parser.add_argument("--verbose", action="store_true")
    parser.add_argument("--fill", action="store_true", help="copy the listed files into the cache, and judge nothing")
    parser.add_argument("--repos", type=Path, metavar="DIR", help="with --fill: where the git clones are")
    args = parser.parse_args()
    if args.fill != bool(args.repos):
        parser.error("--fill and --repos go together")
    if args.fill:
        fill(args.models, args.repos)

    files = dict([(name, path) for name, path in corpus(args.models).items() if args.only in name][:: args.every])
    judges = {"shapes": judge_shapes, "convert": judge_convert}
    judges |= {} if args.peer else {"fix": judge_fix, "simplify": judge_simplify, "pytorch": judge_pytorch}
    convert.TIMEOUT_SECONDS = TIMEOUT_SECONDS
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    score = Score()
    kinds: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for case in cases(files):
            kinds[case.ruling.kind] += 1
            if "check" in args.part:
                judge_check(args, case, score)
            for part in (part for part in judges if part in args.part and case.ruling.kind == "runs"):
                judges[part](args, case, score, Path(scratch))
    figures, holds = summary(score, args.every > 1)
    census = (
        f"{kinds.total()} of {len(files)} files present, {kinds['runs']} run, {kinds['refused']} are refused, "
        f"{kinds['no verdict']} have no verdict"
    )
    lines = score.faults + score.gaps + (score.remarks if args.verbose else [])
    conclude(f"wild: {'; '.join([census, *figures])}", holds, lines, len(lines) if args.verbose else 40)


if __name__ == "__main__":
    main()
