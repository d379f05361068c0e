"""Does an axis that `--shape` frees from size 1 compute each row as the model computed its one?

    py rows.py [--tool PATH] [--only SUBSTRING] [--every N] [--verbose]

Each of ONNX's conformance cases is cut down to size 1 along one axis of its first input. The inputs that have the same
size there are cut with it, or in a second try are left at their first slice; all others become weights. If that runs in
ONNX Runtime and passes `check`, the axis is freed. The result must give, for three different rows at once, what the
small model gives for each. A refusal is never wrong, but LEAST_RIGHT must come out right.
"""

from __future__ import annotations

import argparse
import copy
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from common import DEFAULT_TOOL, conclude, conformance_cases, errors_of, run_tool
from convert import SANDBOX, Case, Failed, difference, fed_inputs, run_onnxruntime
from onnx import helper, numpy_helper

ROWS, LEAST_RIGHT = 3, 2964
# These compute with the size itself, number the elements of all rows, or have the rows share one scale.
EXEMPT = re.compile("test_shape|test_size|eyelike|causal_expanded|with_argmax|dynamicquantizelinear")

Feed = dict[str, np.ndarray]


def one_row(case: Case, axes: dict[str, int], freed: list[str]) -> tuple[onnx.ModelProto, list[Feed]]:
    """The model at size 1, with only the freed inputs left, and a feed for each row."""
    model, feed = copy.deepcopy(case.model), case.feeds[0]
    graph = model.graph
    feeds = [{name: feed[name].take([row], axes[name], mode="wrap") for name in freed} for row in range(ROWS)]
    for name in feed.keys() - freed:
        array = feed[name].take([0], axes[name]) if name in axes else feed[name]
        graph.initializer.append(numpy_helper.from_array(array, name))
    types = {value.name: value.type.tensor_type.elem_type for value in graph.input}
    del graph.input[:], graph.value_info[:]
    graph.input.extend(helper.make_tensor_value_info(name, types[name], feeds[0][name].shape) for name in freed)
    for output in graph.output:
        output.type.tensor_type.ClearField("shape") if output.type.HasField("tensor_type") else output.ClearField(
            "type"
        )
    model.ir_version = max(model.ir_version, 4)
    return model, feeds


def holds_rows(whole: Any, rows: list[Any]) -> bool:
    """Whether the rows lie side by side somewhere in the order of the elements, or the result is one for all."""
    if isinstance(whole, list):
        return all(holds_rows(item, [row[index] for row in rows]) for index, item in enumerate(whole))
    size = rows[0].size
    if not size:
        return not whole.size
    if whole.size != ROWS * size:
        return all(not difference(whole, row, 10) for row in rows)
    stacks = (np.stack([row.reshape(n, -1) for row in rows], 1) for n in range(1, size + 1) if size % n == 0)
    return any(not difference(whole.ravel(), stack.ravel(), 10) for stack in stacks)


def judge(tool: str, case: Case, axes: dict[str, int], freed: list[str], scratch: Path) -> tuple[str, str]:
    source, out = scratch / "row.onnx", scratch / "rows.onnx"
    model, feeds = one_row(case, axes, freed)
    onnx.save(model, source)
    try:
        expected = SANDBOX.call(run_onnxruntime, source, feeds) if not run_tool(tool, "check", source)[0] else None
    except Failed:
        expected = None
    if expected is None:
        return "unfit", ""
    options = []
    for name in freed:
        sizes = ("rows" if axis == axes[name] else str(size) for axis, size in enumerate(feeds[0][name].shape))
        options += ["--shape", f"{name}={','.join(sizes)}"]
    status, report = run_tool(tool, "convert", source, *options, "-o", out)
    if status:
        return ("refused", errors_of(report)[0]["message"]) if status == 1 else ("wrong", f"exit status {status}")
    together = {name: np.concatenate([feed[name] for feed in feeds], axes[name]) for name in freed}
    try:
        [results] = SANDBOX.call(run_onnxruntime, out, [together])
    except Failed as error:
        return "wrong", str(error)
    return ("right", "") if holds_rows(results, expected) else ("wrong", "the rows differ")


def trials(case: Case) -> Iterator[tuple[dict[str, int], list[str]]]:
    feed, names = case.feeds[0], [value.name for value in fed_inputs(case.model)]
    if case.random or not names or not all(isinstance(array, np.ndarray) for array in feed.values()):
        return
    for axis, size in enumerate(feed[names[0]].shape):
        axes = {name: axis for name in names if size and feed[name].shape[axis : axis + 1] == (size,)}
        for freed in {tuple(axes), tuple(axes)[:1], tuple(axes)[-1:]} - {()}:
            yield axes, list(freed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tool", default=DEFAULT_TOOL, metavar="PATH")
    parser.add_argument("--only", default="", metavar="SUBSTRING")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only every Nth case")
    parser.add_argument("--verbose", action="store_true", help="list the refusals too")
    args = parser.parse_args()
    counts: Counter[str] = Counter()
    lines = []
    with tempfile.TemporaryDirectory() as scratch:
        for folder in (
            f for f in conformance_cases()[:: args.every] if args.only in f.name and not EXEMPT.search(f.name)
        ):
            case = Case(folder, False, Path(scratch))
            for axes, freed in trials(case):
                kind, reason = judge(args.tool, case, axes, freed, Path(scratch))
                counts[kind] += 1
                if kind == "wrong" or (args.verbose and reason):
                    lines.append(f"{kind}: {folder.name}, axis {axes[freed[0]]} of {freed}: {reason[:300]}")
    enough = bool(args.only) or args.every > 1 or counts["right"] >= LEAST_RIGHT
    summary = f"rows: {counts['right']} right, {counts['refused']} refused, {counts['wrong']} wrong"
    conclude(summary, enough and not counts["wrong"], lines, len(lines) if args.verbose else 40)


if __name__ == "__main__":
    main()
