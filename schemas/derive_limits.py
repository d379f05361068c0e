"""Write targets/onnxruntime/NAME.json: the conditions of NAME.toml, each with the releases in which it holds.

    tests/reference/py schemas/derive_limits.py [--tool PATH]

A condition is as in onnxvet-target(5), with `bad` examples that break it and `good` ones that meet it, in the syntax of
target_probes.py. Every example runs in every release. The condition holds where the bad ones fail or, if it has
`otherwise = "wrong"`, also where their outputs are not those of onnx.reference. A release that lacks an example's
operator, type or opset says nothing about it. An example may keep weights in "weights.bin".

With --tool, no release is run and nothing is written: in each release, that program must tell of a condition for its
bad examples exactly if the JSON has it there, and never for its good ones.
"""

from __future__ import annotations

import argparse
import json
import re
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path

import numpy as np
import onnx
import onnx.reference
from derive_targets import TARGETS, Json, listed, write_target
from releases import BUILDS, Outcome, outcomes
from target_probes import Feed, parsed_example

# isort: split
from common import run_tool
from runtimes import TOLERANCE, error_of

RELEASES = list(BUILDS)
LACKS = re.compile(
    "Could not find an implementation|Failed to find kernel|No Op registered|not a registered|Unsupported model IR"
    "|under development|Unrecognized attribute|has input size|of input parameter|is marked single"
)
# What a condition says, by the verdict on its bad examples. Most models were validated in ONNX Runtime, so its
# departures from the specification are what their makers saw, and no reason to fail them.
CONSEQUENCES: dict[str, Json] = {
    "wrong": {"otherwise": "wrong", "severity": "warning"},
    "fails": {"at_run": True},
    "refused": {},
}
BREACHES = set(CONSEQUENCES)
WEIGHT_BYTES = 64


@dataclass
class Example:
    text: str
    is_bad: bool
    model: onnx.ModelProto
    feed: Feed
    path: Path

    @cached_property
    def right_outputs(self) -> list[np.ndarray]:
        return [np.asarray(y) for y in onnx.reference.ReferenceEvaluator(self.model).run(None, self.feed)]

    def verdict(self, outcome: Outcome, compares: bool) -> str:
        """It is "refused" at loading, "fails" at running, is "wrong" or "works"; "" if the release lacks its parts."""
        if outcome.stage:
            return "" if LACKS.search(outcome.reason) else "refused" if outcome.stage == "load" else "fails"
        pairs = zip(outcome.outputs, self.right_outputs) if compares else ()
        differs = any(got is None or got.shape != want.shape or error_of(got, want) > TOLERANCE for got, want in pairs)
        return "wrong" if differs else "works"


@dataclass
class Condition:
    stated: Json
    may_be_wrong: bool
    examples: list[Example]

    @property
    def words(self) -> str:
        """What its findings quote."""
        return str(self.stated.get("meaning") or self.stated.get("require") or self.stated["when"])


def stated_part(entry: Json) -> Json:
    measured = ("otherwise", "severity", "at_run", "releases")
    return {key: value for key, value in entry.items() if key not in ("bad", "good", *measured)}


def read_conditions(source: Json, folder: Path) -> Iterator[Condition]:
    (folder / "weights.bin").write_bytes(bytes(WEIGHT_BYTES))
    for number, entry in enumerate(source["conditions"]):
        examples: list[Example] = []
        for key in ("bad", "good"):
            for text in listed(entry[key]):
                model, feed = parsed_example(text)
                examples.append(Example(text, key == "bad", model, feed, folder / f"{number}-{len(examples)}.onnx"))
                onnx.save(model, examples[-1].path)
        yield Condition(stated_part(entry), entry.get("otherwise") == "wrong", examples)


def consequences(conditions: list[Condition], release: str, mistakes: list[str]) -> Iterator[str]:
    """For each condition, the verdict on its bad examples."""
    examples = [example for condition in conditions for example in condition.examples]
    answers = iter(list(outcomes(release, [e.path for e in examples], [e.feed for e in examples])))
    for condition in conditions:
        found = [
            (e, e.verdict(answer, condition.may_be_wrong), answer) for e, answer in zip(condition.examples, answers)
        ]
        bad = {verdict for example, verdict, _ in found if example.is_bad}
        holds = bool(bad & BREACHES)
        for example, verdict, answer in found:
            if holds and verdict and example.is_bad == (verdict == "works"):
                kind = "bad" if example.is_bad else "good"
                mistakes.append(f"in {release}, a {kind} example {verdict}: {example.text} {answer.reason[-150:]}")
        yield next((verdict for verdict in ("works", *CONSEQUENCES) if verdict in bad), "")


def entries(condition: Condition, verdicts: tuple[str, ...]) -> Iterator[Json]:
    """One for each run of releases with the same consequence."""
    judged = [(release, verdict) for release, verdict in zip(RELEASES, verdicts) if verdict]
    for is_free, stretch in groupby(judged, key=lambda pair: pair[1] == "works"):
        runs = [
            (verdict, [release for release, _ in run]) for verdict, run in groupby(stretch, key=lambda pair: pair[1])
        ]
        ends = [None if run[-1] == RELEASES[-1] else run[-1] for _, run in runs]
        for (verdict, run), end in () if is_free else zip(runs, ends):
            bounds = [run[0], end] if end == ends[-1] else [run[0], end, ends[-1]]
            entry = condition.stated | CONSEQUENCES[verdict]
            yield entry if bounds == [RELEASES[0], None] else entry | {"releases": bounds}


def measure(conditions: list[Condition], mistakes: list[str]) -> Iterator[Json]:
    by_release = [list(consequences(conditions, release, mistakes)) for release in RELEASES]
    for condition, verdicts in zip(conditions, zip(*by_release)):
        if not BREACHES & set(verdicts):
            mistakes.append(f"no release has the condition: {condition.words}")
        yield from entries(condition, verdicts)


def holding_releases(condition: Condition, target: Json) -> Iterator[str]:
    for entry in target["conditions"]:
        if stated_part(entry) == condition.stated:
            first, last = entry.get("releases", [RELEASES[0], None])[:2]
            yield from RELEASES[RELEASES.index(first) : RELEASES.index(last or RELEASES[-1]) + 1]


def is_breach(finding: Json) -> bool:
    return bool(finding["severity"] == "error" or finding["rule"] == "target/wrong-result")


def errors_in(tool: str, release: str, paths: list[Path]) -> dict[Path, list[str]]:
    _, report = run_tool(tool, "check", "--target", f"onnxruntime-{release}", *paths)
    return {
        path: [finding["message"] for finding in model["findings"] if is_breach(finding)]
        for path, model in zip(paths, report.get("models", []), strict=True)
    }


def misjudgements(tool: str, conditions: list[Condition], target: Json) -> Iterator[str]:
    paths = [example.path for condition in conditions for example in condition.examples]
    errors = {release: errors_in(tool, release, paths) for release in RELEASES}
    for condition in conditions:
        holding = list(holding_releases(condition, target))
        for example in condition.examples:
            found = {release: errors[release][example.path] for release in RELEASES}
            told = {release for release in RELEASES if any(condition.words in error for error in found[release])}
            if example.is_bad and not (told and all(found[release] for release in holding)):
                yield f"a bad example does not break '{condition.words}': {example.text} {found[holding[-1]]}"
            if stray := sorted(told - set(holding) if example.is_bad else told):
                yield f"'{condition.words}' is a false alarm in {', '.join(stray)}: {example.text}"
            if not example.is_bad and all(found.values()):
                yield f"a good example passes for no release: {example.text} {found[holding[-1]]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tool", metavar="PATH")
    args = parser.parse_args()
    mistakes: list[str] = []
    for path in sorted((TARGETS / "onnxruntime").glob("*.toml")):
        source, written = tomllib.loads(path.read_text()), path.with_suffix(".json")
        with tempfile.TemporaryDirectory() as scratch:
            conditions = list(read_conditions(source, Path(scratch)))
            if args.tool:
                mistakes += misjudgements(args.tool, conditions, json.loads(written.read_text()))
            else:
                write_target(written, {"target_version": 1} | source | {"conditions": [*measure(conditions, mistakes)]})
        print(f"{path.stem}: {len(conditions)} conditions, {sum(len(c.examples) for c in conditions)} examples")
    sys.exit("\n".join(mistakes) or 0)


if __name__ == "__main__":
    main()
