"""Write targets/NAME.json for a runtime that cannot be measured, from its makers' list of operators.

    tests/reference/py schemas/derive_documented.py NAME FOLDER

FOLDER holds the makers' source, at the version that the target's `documented_in` names. targets/documented/NAME.toml
holds what the list says in prose, and its keys go into the target as they are, but for these:

  document        The list's path in FOLDER, unless it is ONNX Runtime's table of kernels.
  provider        For that table, the provider to read.
  newest_opset    For a provider of ONNX Runtime, the newest opset of its release.
  unlisted        Operators that are no obstacle, whatever the list says.
  unlisted_types  By operator, the element types that the list leaves out, though the makers' code takes them.
  typed_by        By operator, the operand whose types the list gives, if that is not the first input.

Every condition of a provider leaves the node to its fallback.
"""

from __future__ import annotations

import argparse
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import onnx
from derive_targets import TARGETS, Json, write_target
from release_signatures import in_words

OWN_KEYS = ("document", "provider", "newest_opset", "unlisted", "unlisted_types", "typed_by")
SIGNATURES = Path(__file__).with_name("signatures") / "operators.def"
KERNELS_DOCUMENT = "docs/OperatorKernels.md"
OLDEST_OPSET = 7  # ONNX Runtime promises nothing below it.
# TensorRT narrows double to float.
TENSORRT_TYPES = {
    "FP32": "float double",
    "FP16": "float16",
    "BF16": "bfloat16",
    "FP8": "float8e4m3fn",
    "FP4": "float4e2m1",
}
# What is gone from an expanded function by the time that providers choose their nodes.
VANISHING = {"CastLike", "Constant", "Identity"}

# An operator, and a condition that holds for it.
Limit = tuple[str, Json]


@dataclass(frozen=True)
class Kernel:
    first: int
    last: int  # "13+" means version 13 of the operator alone: a later one needs a kernel of its own.
    types: dict[str, set[str]]  # By type variable.
    operands: dict[str, str]  # By type variable, the first operand that has it.


def table_rows(text: str) -> Iterator[list[str]]:
    for line in text.splitlines():
        if line.startswith("|"):
            yield [cell.strip() for cell in line.split("|")[1:]]


def type_word(name: str) -> str:
    """What type() gives for "tensor(float)" or "seq(tensor(float))"."""
    form, _, inner = name.strip().partition("(")
    return {"tensor": inner.rstrip(")"), "seq": "sequence", "sparse_tensor": "sparse"}.get(form, form)


def defined_operators() -> set[str]:
    """Those that a target may name. ONNX Runtime takes a few of its own in the default domain too."""
    pattern = r'^SIGNATURE\("([\w.]+)", "(\w+)"(.*)'
    names = set()
    for domain, name, rest in re.findall(pattern, SIGNATURES.read_text(), re.MULTILINE):
        names |= {f"{domain}.{name}", name} if domain == "ai.onnx" or ".alias" in rest else {f"{domain}.{name}"}
    return names


def read_kernels(text: str, provider: str) -> dict[str, list[Kernel]]:
    """By operator, of those that a model may hold. The other domains are for the runtime's own rewrites."""
    section = text.split(f"## Operators implemented by {provider}\n")[1].split("\n## ")[0]
    kernels: dict[str, list[Kernel]] = defaultdict(list)
    domain, name, operands = "", "", {}
    for row in table_rows(section):
        if heading := re.fullmatch(r"\*\*Operator Domain:\*\* \*(.*)\*", row[0]):
            domain = heading[1]
        elif domain in ("ai.onnx", "com.microsoft") and len(row) > 3 and row[2]:
            if row[0]:
                name = row[0] if domain == "ai.onnx" else f"{domain}.{row[0]}"
                formals = re.findall(r"\*(?:in|out)\* (\w+):\*\*(\w+)\*\*", row[1].split("<br>or<br>")[-1])
                operands = {variable: formal for formal, variable in reversed(formals)}
            versions = [int(number) for number in re.findall(r"\d+", row[2])]
            variables = re.findall(r"\*\*(\w+)\*\* = ([^<]*)", row[3])
            types = {variable: set(map(type_word, names.split(","))) for variable, names in variables}
            kernels[name].append(Kernel(versions[0], versions[-1], types, operands))
    defined = defined_operators()
    return {name: found for name, found in kernels.items() if name in defined}


def schemas_by_opset(name: str, newest: int) -> dict[int, Any]:
    """The standard operator's version at each opset that has it."""
    opsets = range(OLDEST_OPSET, newest + 1)
    schemas = {opset: onnx.defs.get_schema(name, opset) for opset in opsets if onnx.defs.has(name, opset)}
    return {opset: schema for opset, schema in schemas.items() if not schema.deprecated}


def matching(kernels: Iterable[Kernel], version: int) -> list[Kernel]:
    return [kernel for kernel in kernels if kernel.first <= version <= kernel.last]


def is_expanded(schema: Any, cpu: dict[str, list[Kernel]], listed: Iterable[str]) -> bool:
    """Whether the provider gets to run the operator's function. It is expanded only if no provider has a kernel."""
    if matching(cpu.get(schema.name, []), schema.since_version):
        return False
    if schema.has_context_dependent_function:
        return True
    return schema.has_function and {node.op_type for node in schema.function_body.node} <= {*listed, *VANISHING}


def expanded_operators(cpu: dict[str, list[Kernel]], listed: Iterable[str], newest: int) -> set[str]:
    names = {schema.name for schema in onnx.defs.get_all_schemas() if not schema.domain}
    return {n for n in names if any(is_expanded(s, cpu, listed) for s in schemas_by_opset(n, newest).values())}


def type_limit(operand: str, types: Iterable[str]) -> Json:
    label = {"inputs[0]": "its first input", "outputs": "its output"}.get(operand, operand)
    return {"require": f"type({operand}) in {sorted(types)}", "meaning": f"{label} is {in_words(sorted(types))}"}


def opsets_text(chosen: list[int], among: list[int]) -> str:
    """An expression that picks some opsets of those that have an operator."""
    runs = zip((n for n in chosen if n - 1 not in chosen), (n for n in chosen if n + 1 not in chosen))
    parts = []
    for first, last in runs:
        bounds = [f"opset >= {first}"] * (first > among[0]) + [f"opset <= {last}"] * (last < among[-1])
        parts.append(f"opset == {first}" if first == last and len(bounds) == 2 else " and ".join(bounds))
    return " or ".join(parts)


def kernel_types(kernels: list[Kernel]) -> dict[str, set[str]]:
    types: dict[str, set[str]] = defaultdict(set)
    for kernel in kernels:
        for variable, names in kernel.types.items():
            types[variable] |= names
    return types


def standard_limits(
    name: str, kernels: dict[str, list[Kernel]], cpu: dict[str, list[Kernel]], newest: int
) -> Iterator[Json]:
    schemas = schemas_by_opset(name, newest)
    present = []
    narrowed: dict[tuple[str, frozenset[str]], list[int]] = defaultdict(list)
    for opset, schema in schemas.items():
        own = matching(kernels.get(name, []), schema.since_version)
        if own or is_expanded(schema, cpu, kernels):
            present.append(opset)
        allowed = {it.type_param_str: set(map(type_word, it.allowed_type_strs)) for it in schema.type_constraints}
        operands = {formal.type_str: formal.name for formal in reversed([*schema.inputs, *schema.outputs])}
        for variable, types in kernel_types(own).items():
            if variable in allowed and variable in operands and not allowed[variable] <= types:
                narrowed[operands[variable], frozenset(types)].append(opset)
    if present and len(present) < len(schemas):
        way_out = f"run 'onnxvet convert --opset {present[-1]}'"
        yield {"require": opsets_text(present, list(schemas)), "help": way_out}
    for (operand, names), opsets in narrowed.items():
        limit = type_limit(operand, names)
        if opsets != present:
            meaning = f"{limit['meaning']}, at this opset"
            limit = {"when": opsets_text(opsets, list(schemas))} | limit | {"meaning": meaning}
        yield limit


def from_kernels(source: Json, folder: Path) -> tuple[set[str], list[Limit]]:
    document, newest = (folder / KERNELS_DOCUMENT).read_text(), source["newest_opset"]
    kernels, cpu = read_kernels(document, source["provider"]), read_kernels(document, "CPUExecutionProvider")
    operators = {*kernels, *expanded_operators(cpu, kernels, newest)}
    limits: list[Limit] = []
    for name in sorted(operators - set(source["unlisted"])):
        if onnx.defs.has(name):
            limits += [(name, limit) for limit in standard_limits(name, kernels, cpu, newest)]
            continue
        operands = kernels[name][0].operands
        types = kernel_types(kernels[name])
        limits += [(name, type_limit(operands[it], types[it])) for it in types if it in operands]
    return operators, [(name, limit | {"otherwise": "fallback"}) for name, limit in limits]


def from_core_ml_list(source: Json, folder: Path) -> tuple[set[str], list[Limit]]:
    standard = {schema.name.lower(): schema.name for schema in onnx.defs.get_all_schemas() if not schema.domain}
    entries = (row[0].partition(":") for row in table_rows((folder / source["document"]).read_text()))
    # The list is careless with capitals.
    listed = {
        standard[name.lower()] if domain == "ai.onnx" else f"{domain}.{name}" for domain, _, name in entries if name
    }
    cpu = read_kernels((folder / KERNELS_DOCUMENT).read_text(), "CPUExecutionProvider")
    return listed | expanded_operators(cpu, listed, source["newest_opset"]), []


def from_tensorrt_matrix(source: Json, folder: Path) -> tuple[set[str], list[Limit]]:
    rows = [row for row in table_rows((folder / source["document"]).read_text()) if row[1] == "Y"]
    limits = []
    for name, _, words, *_ in rows:
        types = {it for word in re.findall(r"\w+", words) for it in TENSORRT_TYPES.get(word, word.lower()).split()}
        types |= set(source["unlisted_types"].get(name, []))
        is_quantized = name == "DequantizeLinear"
        way_out = {"help": "quantize to int8, and keep biases as floats" if is_quantized else "cast it to such a type"}
        if name != "Constant":
            limits.append((name, type_limit(source["typed_by"].get(name, "inputs[0]"), types) | way_out))
    return {row[0] for row in rows}, limits


def grouped(limits: list[Limit]) -> list[Json]:
    operators = defaultdict(list)
    for name, limit in limits:
        operators[tuple(limit.items())].append(name)
    return [{"operators": names, **dict(limit)} for limit, names in operators.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("name")
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    source = tomllib.loads((TARGETS / "documented" / f"{args.name}.toml").read_text())
    is_provider = "falls_back_to" in source
    read = from_kernels if "provider" in source else from_core_ml_list if is_provider else from_tensorrt_matrix
    operators, limits = read(source, args.folder)
    target = {"target_version": 1} | {key: value for key, value in source.items() if key not in OWN_KEYS}
    stated = [entry | ({"otherwise": "fallback"} if is_provider else {}) for entry in target.pop("conditions", [])]
    target["operators"] = sorted({*operators, *source.get("unlisted", [])})
    write_target(TARGETS / f"{args.name}.json", target | {"conditions": [*grouped(limits), *stated]})


if __name__ == "__main__":
    main()
