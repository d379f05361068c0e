"""Write targets/NAME.json: what a real runtime computes, measured from the real thing.

    tests/reference/py schemas/derive_targets.py [NAME...] [--tool PATH]

Each runtime is installed on first use, and its answers are cached. targets/NAME.toml holds what cannot be found by
trying everything, and its other keys go into the target as they are:

  conditions      As in onnxvet-target(5), each with the examples that show it: `bad`, which the runtime must fail on or
                  compute wrongly, and optionally `good`, which it must compute. target_probes.py has their syntax.
  examples        Nodes to try besides ONNX's conformance cases, for operators that lack a plain one.
  untried_types   Element types to leave out of the trials, as a condition covers them for every operator.

The target has an operator if the runtime computes any one-node model of it. The plainest such model is then tried in
each plain element type. A target that extends another has only the types tried. With --tool, nothing is written:
that program must give an error for each bad example, and none for a good one.
"""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import onnx
from target_probes import as_case, parsed_example, type_variants

# isort: split
from runtimes import REFERENCE, Judge, collect
from targets import predictions

TARGETS = Path(__file__).with_name("targets")

Json = dict[str, Any]


def listed(examples: str | list[str]) -> list[str]:
    return [examples] if isinstance(examples, str) else examples


def examples_of(source: Json, folder: Path) -> Iterator[tuple[str, Any]]:
    """Each example of a condition, after what the runtime must make of it."""
    for condition in source.get("conditions", []):
        for key, outcome in (("bad", condition.get("otherwise", "fails")), ("good", "works")):
            for text in listed(condition[key] if key == "bad" else condition.get(key, [])):
                yield outcome, as_case(text, *parsed_example(text), folder)


def contradictions(judge: Any, source: Json, folder: Path) -> Iterator[str]:
    for expected, case in examples_of(source, folder):
        outcome = judge.outcome(case)
        if outcome.kind != expected:
            yield f"{judge.name} is said to be '{expected}' and is '{outcome.kind}': {case.name} {outcome.reason}"


def misjudgements(tool: str, name: str, source: Json, folder: Path) -> Iterator[str]:
    examples = list(examples_of(source, folder))
    for (expected, case), error in zip(examples, predictions(tool, name, [case.path for _, case in examples])):
        if error is None or bool(error) == (expected == "works"):
            yield f"{name} misjudges an example that is '{expected}': {case.name} {error}"


def working_cases(judge: Any, source: Json, folder: Path) -> dict[str, list[Any]]:
    """By operator, the one-node models that the runtime computes: the source's examples, then the plainest first."""
    with closing(Judge(REFERENCE, folder)) as reference:
        cases = [
            c for c in collect("", None, None, folder) if c.group == "cases" and reference.outcome(c).kind == "works"
        ]
    cases.sort(key=lambda case: (not case.lifelike, case.half, not case.name.startswith("node/"), len(case.name)))
    working = defaultdict(list)
    for case in [*(as_case(text, *parsed_example(text), folder) for text in source.get("examples", [])), *cases]:
        nodes = [node for node in onnx.load(case.path).graph.node if node.op_type != "Constant"]
        if len(nodes) == 1 and judge.outcome(case).kind == "works":
            working[f"{nodes[0].domain}.{nodes[0].op_type}".lstrip(".")].append(case)
    return working


def type_conditions(judge: Any, working: dict[str, list[Any]], untried: list[str], folder: Path) -> Iterator[Json]:
    lacked: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for operator, cases in sorted(working.items()):
        plain = next((case for case in cases if len(onnx.load(case.path).graph.node) == 1), None)
        domain, _, name = operator.rpartition(".")
        for formal, element, case in type_variants(plain, folder) if plain and onnx.defs.has(name, domain) else ():
            if element not in untried and (outcome := judge.outcome(case).kind) != "works":
                lacked[operator, formal, outcome].append(element)
    operators = defaultdict(list)
    for (operator, formal, outcome), elements in lacked.items():
        operators[f"type({formal}) in {elements}", outcome].append(operator)
    for (when, outcome), names in operators.items():
        yield {"operators": names, "when": when} | ({"otherwise": outcome} if outcome == "wrong" else {})


def measure(judge: Any, source: Json, folder: Path) -> Json:
    target = {"target_version": 1} | {k: v for k, v in source.items() if k not in ("examples", "untried_types")}
    stated = [{k: v for k, v in entry.items() if k not in ("bad", "good")} for entry in target.pop("conditions", [])]
    working = working_cases(judge, source, folder)
    if "extends" not in source:
        target["operators"] = sorted(working)
    return target | {"conditions": [*type_conditions(judge, working, source.get("untried_types", []), folder), *stated]}


def write_target(path: Path, target: Json) -> None:
    """With each item of a list on a line, so that a change reads well."""

    def value_text(value: Any) -> str:
        if not isinstance(value, list) or not value:
            return json.dumps(value)
        return "[\n" + ",\n".join(f"    {json.dumps(item)}" for item in value) + "\n  ]"

    path.write_text("{\n" + ",\n".join(f'  "{key}": {value_text(value)}' for key, value in target.items()) + "\n}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=sorted(path.stem for path in TARGETS.glob("*.toml")))
    parser.add_argument("--tool", metavar="PATH")
    args = parser.parse_args()
    mistakes: list[str] = []
    for name in args.names:
        source = tomllib.loads((TARGETS / f"{name}.toml").read_text())
        with tempfile.TemporaryDirectory() as scratch, closing(Judge(name, Path(scratch))) as judge:
            if args.tool:
                mistakes += misjudgements(args.tool, name, source, Path(scratch))
                continue
            mistakes += contradictions(judge, source, Path(scratch))
            write_target(TARGETS / f"{name}.json", measure(judge, source, Path(scratch)))
    sys.exit("\n".join(mistakes) or 0)


if __name__ == "__main__":
    main()
