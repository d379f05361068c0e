"""Write targets/NAME.json: what a real runtime computes, measured from the real thing.

    tests/reference/py schemas/derive_targets.py [NAME...] [--tool PATH]
    tests/reference/py schemas/derive_targets.py NAME --ask FILE [--tool PATH]

Each runtime is installed on first use, and its answers are cached. targets/NAME.toml holds what cannot be found by
trying everything, and its other keys go into the target as they are:

  conditions      As in onnxvet-target(5), each with the examples that show it: `bad`, which the runtime must fail on or
                  compute wrongly, and optionally `good`, which it must compute. target_probes.py has their syntax.
  examples        Models to try besides ONNX's conformance cases and target_examples.toml.
  untried_types   Element types to leave out of the trials, as a condition covers them: "int8" for every operator,
                  "MaxPool int8" for one.
  type_help       The way out for the types that the trials find lacking.

The target has an operator if the runtime computes any one-node case of it, or any example that holds it. The plainest
one-node models are then tried in each plain element type, and a type is lacking if none of them works in it. A target
that extends another has only the types tried: those that the other has, and each only until it fails.
`functions`, `subgraphs` and `empty_tensors` are confirmed by examples.

With --tool, nothing is written: that program must give an error for each bad example, and none for a good one.
With --ask, nothing is written: each line of the file is an example, and the runtime's answer to it is printed.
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
from target_probes import example_case, is_overflowing, retyped_case, type_trials

# isort: split
from runtimes import REFERENCE, RUNTIMES, Judge, collect
from targets import predictions

TARGETS = Path(__file__).with_name("targets")
COMMON = tomllib.loads(TARGETS.with_name("target_examples.toml").read_text())
OWN_KEYS = ("examples", "untried_types", "type_help")
CASES_PER_TYPE = 3

Json = dict[str, Any]


def listed(examples: str | list[str]) -> list[str]:
    return [examples] if isinstance(examples, str) else examples


def examples_of(source: Json, folder: Path) -> Iterator[tuple[str, Any]]:
    """Each example of a condition, after what the runtime must make of it."""
    for condition in source.get("conditions", []):
        for key, outcome in (("bad", condition.get("otherwise", "fails")), ("good", "works")):
            for text in listed(condition[key] if key == "bad" else condition.get(key, [])):
                yield outcome, example_case(text, folder)


def contradictions(judge: Any, source: Json, folder: Path) -> Iterator[str]:
    for expected, case in examples_of(source, folder):
        outcome = judge.outcome(case)
        if outcome.kind != expected or (case.group == "unfed" and not outcome.reason.startswith("load")):
            yield f"{judge.name} is said to be '{expected}' and is '{outcome.kind}': {case.name} {outcome.reason}"
    for key, texts in COMMON["features"].items() if "extends" not in source else ():
        has_it = any(judge.outcome(example_case(text, folder)).kind == "works" for text in texts)
        if has_it != source.get(key, True):
            yield f"{judge.name} must have {key} = {json.dumps(has_it)}"


def misjudgements(tool: str, name: str, source: Json, folder: Path) -> Iterator[str]:
    examples = list(examples_of(source, folder))
    for (expected, case), error in zip(examples, predictions(tool, name, [case.path for _, case in examples])):
        if error is None or bool(error) == (expected == "works"):
            yield f"{name} misjudges an example that is '{expected}': {case.name} {error}"


def print_answers(judge: Any, texts: list[str], tool: str | None, folder: Path) -> None:
    for text in texts:
        try:
            case = example_case(text, folder)
        except Exception as error:  # The parser's and the references' errors share no narrower base.
            print(f"invalid {text}\n        {' '.join(str(error).split())[:200]}")
            continue
        outcome = judge.outcome(case)
        finding = predictions(tool, judge.name, [case.path])[0] if tool else ""
        print("\n        ".join(filter(None, (f"{outcome.kind:7} {text}", outcome.reason[-240:], finding))))


def operators_in(case: Any) -> list[str]:
    nodes = onnx.load(case.path).graph.node
    return [f"{node.domain}.{node.op_type}".lstrip(".") for node in nodes if node.op_type != "Constant"]


def working_cases(judge: Any, source: Json, folder: Path) -> dict[str, list[Any]]:
    """By operator, the models that the runtime computes: the source's examples, then the plainest first."""
    with closing(Judge(REFERENCE, folder)) as reference:
        cases = [
            case
            for case in collect("", None, None, folder)
            if case.group == "cases" and len(operators_in(case)) == 1 and reference.outcome(case).kind == "works"
        ]
    cases.sort(key=lambda case: (not case.lifelike, case.half, not case.name.startswith("node/"), len(case.name)))
    own = [example_case(text, folder) for text in source.get("examples", [])]
    common = [example_case(text, folder) for text in COMMON["operators"]]
    working = defaultdict(list)
    for case in (*own, *cases, *common):
        if judge.outcome(case).kind == "works":
            for operator in set(operators_in(case)):
                working[operator].append(case)
    return working


def lacking_types(
    judge: Any, base: Any, cases: list[Any], untried: list[str], folder: Path
) -> dict[tuple[str, str], str]:
    """By input and element type, what becomes of these working one-node models, if none of them works so."""
    trials = defaultdict(list)
    for case in cases:
        for formal, element, choices in type_trials(case):
            trials[formal, element].append((case, choices))
    lacked = {}
    for (formal, element), tried in trials.items():
        if element in untried or not all(choices for _, choices in tried):
            continue
        outcomes: list[str] = []
        for case, names in ((case, names) for case, choices in tried[:CASES_PER_TYPE] for names in choices):
            variant = None if base and "fails" in outcomes else retyped_case(case, names, element, folder)
            if variant and (not base or base.outcome(variant).kind == "works"):
                outcomes.append(judge.outcome(variant).kind)
                if outcomes[-1] == "works" or (outcomes[-1] == "wrong" and is_overflowing(variant)):
                    break
        else:
            if outcomes:
                lacked[formal, element] = outcomes[0]
    return lacked


def type_conditions(judge: Any, base: Any, working: dict[str, list[Any]], source: Json, folder: Path) -> Iterator[Json]:
    untried = source.get("untried_types", [])
    lacked: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for operator, cases in sorted(working.items()):
        domain, _, name = operator.rpartition(".")
        if onnx.defs.has(name, domain):
            plain = [case for case in cases if len(onnx.load(case.path).graph.node) == 1]
            spared = [entry.removeprefix(f"{operator} ") for entry in untried]
            for (formal, element), outcome in lacking_types(judge, base, plain, spared, folder).items():
                lacked[operator, formal, outcome].append(element)
    operators = defaultdict(list)
    for (operator, formal, outcome), elements in lacked.items():
        operators[f"type({formal}) in {elements}", outcome].append(operator)
    for (when, outcome), names in operators.items():
        way_out = {"help": source["type_help"]} if "type_help" in source else {}
        yield {"operators": names, "when": when} | ({"otherwise": outcome} if outcome == "wrong" else {}) | way_out


def measure(judge: Any, source: Json, folder: Path) -> Json:
    target = {"target_version": 1} | {k: v for k, v in source.items() if k not in OWN_KEYS}
    stated = [{k: v for k, v in entry.items() if k not in ("bad", "good")} for entry in target.pop("conditions", [])]
    working = working_cases(judge, source, folder)
    if "extends" not in source:
        target["operators"] = sorted(working)
    with closing(Judge(source["extends"] if source.get("extends") in RUNTIMES else REFERENCE, folder)) as base:
        lacked = list(type_conditions(judge, base if "extends" in source else None, working, source, folder))
    return target | {"conditions": [*lacked, *stated]}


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
    parser.add_argument("--ask", type=Path, metavar="FILE")
    args = parser.parse_args()
    mistakes: list[str] = []
    for name in args.names:
        with tempfile.TemporaryDirectory() as scratch, closing(Judge(name, Path(scratch))) as judge:
            if args.ask:
                print_answers(judge, list(filter(None, args.ask.read_text().splitlines())), args.tool, Path(scratch))
                continue
            source = tomllib.loads((TARGETS / f"{name}.toml").read_text())
            if args.tool:
                mistakes += misjudgements(args.tool, name, source, Path(scratch))
                continue
            mistakes += contradictions(judge, source, Path(scratch))
            write_target(TARGETS / f"{name}.json", measure(judge, source, Path(scratch)))
    sys.exit("\n".join(mistakes) or 0)


if __name__ == "__main__":
    main()
