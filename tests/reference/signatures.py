"""Does `check --target` hold ONNX Runtime's own operators to the signatures of that release?

    py signatures.py [--tool PATH] [--target NAME... | --all]

Each operator gets one-node models: a plain one, and others with each attribute that any release knows, with one that
none knows, with each number of empty operands at the end, and in each type. Where the release refuses the node's form
or types, the tool must give an error. Where it loads the model, no condition of signatures.json may give one.
"""

from __future__ import annotations

import argparse
import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import onnx
from common import DEFAULT_TOOL, conclude, errors_of, run_tool
from onnx import helper
from targets import BATCH, TARGETS, USUAL

# isort: split
from probe_models import PLACEHOLDERS, type_proto
from release_signatures import CONDITIONS, Option, history, schemas_of
from releases import cached_refusals

MICROSOFT = "com.microsoft"
BY_SIGNATURE = re.compile(
    r"not in range|Unrecognized attribute|Required attribute|marked single|not a registered|of input parameter|"
    r"Could not find an implementation"
)


def model_of(
    schema: dict[str, Any], types: dict[str, str], attributes: list[str], extra: tuple[int, int] = (0, 0)
) -> onnx.ModelProto:
    names, values = {}, {}
    for side, empty in zip(("inputs", "outputs"), extra):
        formals = schema[side][: max(schema["counts"][side][0], 1)]
        names[side] = [f"{side}{i}" * (f["option"] != Option.OPTIONAL or not i) for i, f in enumerate(formals)]
        usual = [min(f["types"], key=lambda name: name != "tensor(float)") for f in formals]
        values[side] = [
            helper.make_value_info(name, type_proto(types.get(formal["type"], plain), None))
            for name, formal, plain in zip(names[side], formals, usual)
            if name
        ]
        names[side] += [""] * empty
    node = helper.make_node(schema["name"], names["inputs"], names["outputs"], domain=MICROSOFT)
    for name in attributes:
        kind = onnx.AttributeProto.AttributeType.Name(schema["attributes"].get(name, {"type": 2})["type"])
        node.attribute.extend([helper.make_attribute(name, PLACEHOLDERS[kind])] if kind in PLACEHOLDERS else [])
    graph = helper.make_graph([node], "probe", values["inputs"], values["outputs"])
    imports = [helper.make_opsetid("", 17), helper.make_opsetid(MICROSOFT, 1)]
    return helper.make_model(graph, opset_imports=imports, ir_version=8)


def variants(schema: dict[str, Any]) -> Iterator[tuple[str, onnx.ModelProto]]:
    required = [name for name, formal in schema["attributes"].items() if formal["required"]]
    yield "plain", model_of(schema, {}, required)
    for name in sorted({*schema["attributes"], "misspelt"} - set(required)):
        yield f"with {name}", model_of(schema, {}, [*required, name])
    for count in range(1, len(schema["inputs"]) - schema["counts"]["inputs"][0] + 2):
        yield f"with {count} empty inputs", model_of(schema, {}, required, (count, 0))
    for count in range(1, len(schema["outputs"]) - schema["counts"]["outputs"][0] + 2):
        yield f"with {count} empty outputs", model_of(schema, {}, required, (0, count))
    for variable, name in sorted({(f["type"], name) for f in schema["inputs"][:3] for name in f["types"]}):
        yield f"with {name} for {variable}", model_of(schema, {variable: name}, required)


def collect() -> dict[str, onnx.ModelProto]:
    keys = sorted(key for key in schemas_of([*TARGETS.values()][-1]) if key[0] == MICROSOFT)
    return {
        f"{key[1]} of {release} {label}": model
        for key in keys
        for release, schema in [*history(key).items()][:: max(len(history(key)) - 1, 1)]
        for label, model in variants(schema)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tool", default=DEFAULT_TOOL)
    parser.add_argument("--target", choices=TARGETS, nargs="+", default=USUAL, metavar="NAME")
    parser.add_argument("--all", dest="target", action="store_const", const=TARGETS, help="score every release")
    args = parser.parse_args()

    meanings = {condition["meaning"] for condition in json.loads(CONDITIONS.read_text())["conditions"]}
    cases = list({model.SerializeToString(): (name, model) for name, model in collect().items()}.values())
    misses, judged = [], 0
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch) / f"{index}.onnx" for index in range(len(cases))]
        for path, (_, model) in zip(paths, cases):
            onnx.save(model, path)
        for target in args.target:
            reports = [
                report
                for at in range(0, len(paths), BATCH)
                for report in run_tool(args.tool, "check", "--target", target, *paths[at : at + BATCH])[1]["models"]
            ]
            refusals = cached_refusals(TARGETS[target], [model for _, model in cases])
            for (name, _), refusal, report in zip(cases, refusals, reports, strict=True):
                errors = [error["message"] for error in errors_of({"models": [report]})]
                alarms = [e for e in errors if "no kernel" in e or re.split(r" only if |;| \(", f"{e};")[1] in meanings]
                judged += not refusal or bool(BY_SIGNATURE.search(refusal))
                if BY_SIGNATURE.search(refusal) and not errors:
                    misses.append(f"{target} false pass: {name}: {refusal[-150:]}")
                elif alarms and not refusal:
                    misses.append(f"{target} false alarm: {name}: {alarms[0]}")
    conclude(f"signatures: {judged - len(misses)}/{judged} right", judged > 0 and not misses, misses)


if __name__ == "__main__":
    main()
