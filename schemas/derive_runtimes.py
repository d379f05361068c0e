"""Write runtimes/*.def: what the CPU provider of each release of ONNX Runtime loads, measured from the real thing.

    tests/reference/py schemas/derive_runtimes.py

A release's kernels are those that it registers. Operators that it may expand into others are probed, and so are the
switches that a kernel may refuse. The answers to the probes are cached.
"""

from __future__ import annotations

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import onnx
import onnxruntime
from derive_signatures import FORMS, TypeSets
from onnxruntime.capi import _pybind_state
from probe_models import formal_type, has_subgraph, header_probe, in_mode, modes, probe, used_formals
from releases import BUILDS, cached_refusals, tables

HERE = Path(__file__).parent
LIMITED_DOMAINS = ("", "ai.onnx.ml", "ai.onnx.training", "ai.onnx.preview", "ai.onnx.preview.training")
UNSUPPORTED = re.compile(r"during initialization.*(not supported|unsupported|not implemented)", re.I | re.S)
OPEN = 2**31 - 1
FAR = 40

# The types that a kernel takes, by type variable or input. Any other is free.
Kernel = tuple[tuple[str, frozenset[str]], ...]
# A kernel, one for a mode, or an exception.
Row = Kernel | tuple[str, str, Kernel] | str
# By domain, operator and opset.
Kernels = defaultdict[tuple[str, str, int], set[Kernel]]


@dataclass
class Release:
    number: str
    ir_version: int = 0
    opsets: dict[str, int] = field(default_factory=dict)
    kernels: Kernels = field(default_factory=lambda: defaultdict(set))
    # What keeps a node from loading though it has a kernel, as C text, by domain, operator and opset.
    exceptions: dict[tuple[str, str, int], set[str]] = field(default_factory=lambda: defaultdict(set))

    # Kernels that hold only for one value of a string attribute, each with the attribute and the value.
    modal: dict[tuple[str, str, int], set[tuple[str, str, Kernel]]] = field(default_factory=lambda: defaultdict(set))

    def refusals(self, models: list[onnx.ModelProto]) -> list[str]:
        return cached_refusals(self.number, models)

    def highest_opset(self, domain: str) -> int:
        return self.opsets.get(domain, 1)


@functools.cache
def all_schemas() -> dict[tuple[str, str], list[Any]]:
    foreign = [
        s
        for s in _pybind_state.get_all_operator_schema()
        if s.domain.startswith("com.") or not onnx.defs.has(s.name, s.domain)
    ]
    versions = defaultdict(list)
    for schema in sorted([*onnx.defs.get_all_schemas_with_history(), *foreign], key=lambda s: s.since_version):
        versions[schema.domain, schema.name].append(schema)
    return versions


def schema_at(domain: str, name: str, opset: int) -> Any:
    return next((s for s in reversed(all_schemas().get((domain, name), [])) if s.since_version <= opset), None)


def type_name(nested: list[Any]) -> str:
    """As ONNX writes it: a map's values are not called tensors."""
    form, *parts = nested
    if form == "map":
        return f"map({element_name(parts[0])}, {type_name(parts[1]).removeprefix('tensor(').removesuffix(')')})"
    return f"{form}({element_name(parts[0]) if isinstance(parts[0], int) else type_name(parts[0])})"


def element_name(element: int) -> str:
    return str(onnx.TensorProto.DataType.Name(element)).lower()


def verify_tables() -> None:
    """The installed package lists its kernels and schemas, so it shows whether they are read rightly."""
    read = tables(onnxruntime.__version__.rpartition(".")[0])
    kernels = [k for k in _pybind_state.get_all_opkernel_def() if k.provider == "CPUExecutionProvider"]
    assert sorted(
        (k["domain"], k["name"], k["first"], k["last"], sorted((v, len(types)) for v, types in k["types"].items()))
        for k in read["kernels"]
    ) == sorted(
        (k.domain, k.op_name, *k.version_range, sorted((v, len(types)) for v, types in k.type_constraints.items()))
        for k in kernels
    )
    assert {
        (s["domain"], s["name"], s["since"]): (
            s["counts"]["inputs"],
            set(s["attributes"]),
            [f["types"] for f in s["inputs"]],
        )
        for s in read["schemas"]
    } == {
        (s.domain, s.name, s.since_version): (
            [s.min_input, s.max_input],
            set(s.attributes),
            [sorted(f.types) for f in s.inputs],
        )
        for s in _pybind_state.get_all_operator_schema()
    }


def measure_limits(release: Release) -> None:
    versions = range(3, FAR)
    refused = release.refusals([header_probe(version, "", 13) for version in versions])
    release.ir_version = max(version for version, why in zip(versions, refused) if not why)
    for domain in LIMITED_DOMAINS:
        refused = release.refusals([header_probe(8, domain, opset) for opset in range(1, FAR)])
        if refused[-1]:
            release.opsets[domain] = max(opset for opset, why in enumerate(refused, 1) if not why)


def read_kernels(release: Release) -> None:
    versions = defaultdict(list)
    for schema in tables(release.number)["schemas"]:
        versions[schema["domain"], schema["name"]].append(schema["since"])
    for listed in tables(release.number)["kernels"]:
        domain, name, first, last = (listed[key] for key in ("domain", "name", "first", "last"))
        kernel = tuple(
            (key, frozenset(t for t in map(type_name, types) if any(re.fullmatch(form, t) for form in FORMS)))
            for key, types in sorted(listed["types"].items())
        )
        for opset in range(1, release.highest_opset(domain) + 1):
            since = max((version for version in versions[domain, name] if version <= opset), default=0)
            # A kernel without a last version is for its first alone: a later one may mean something else.
            if first == since or first < since <= last < OPEN:
                release.kernels[domain, name, opset].add(kernel)


def probed_variables(schema: Any, optional: Iterable[str] = ()) -> dict[str, list[str]]:
    used = {formal_type(formal) for side in used_formals(schema, optional) for formal in side}
    return {c.type_param_str: sorted(c.allowed_type_strs) for c in schema.type_constraints if c.type_param_str in used}


def covers(kernels: set[Kernel], types: dict[str, str]) -> bool:
    return any(all(types[key] in allowed for key, allowed in kernel if key in types) for kernel in kernels)


def combinations(variables: dict[str, list[str]]) -> list[dict[str, str]]:
    return [dict(zip(variables, choice)) for choice in itertools.product(*variables.values())]


def as_kernels(loading: list[dict[str, str]]) -> set[Kernel]:
    """Few kernels that take exactly these combinations."""
    kernels = {tuple((key, frozenset([name])) for key, name in sorted(types.items())) for types in loading}
    for position in range(len(loading[0]) if loading else 0):
        merged: dict[tuple[Kernel, str, Kernel], frozenset[str]] = defaultdict(frozenset)
        for kernel in kernels:
            merged[kernel[:position], kernel[position][0], kernel[position + 1 :]] |= kernel[position][1]
        kernels = {(*before, (key, types), *after) for (before, key, after), types in merged.items()}
    return kernels


def is_expandable(schema: Any) -> bool:
    return any(getattr(schema, kind, False) for kind in ("has_function", "has_context_dependent_function"))


def expandable(release: Release) -> Iterator[tuple[Any, int]]:
    """An expansion is made of nodes at the model's opset, so each opset must be tried."""
    for domain, name in all_schemas():
        for opset in range(1, release.highest_opset(domain) + 1):
            schema = schema_at(domain, name, opset)
            # The runtime does not tell which of its own have an expansion. Of those with kernels, only activations do.
            own = domain.startswith("com.") and (not release.kernels[domain, name, opset] or name.endswith("Gelu"))
            if schema and (own or is_expandable(schema)):
                yield schema, opset


def optional_variables(schema: Any, kernels: set[Kernel]) -> list[tuple[str, ...]]:
    """None, and then those of optional inputs that a kernel limits, as it does the type of Attention's mask."""
    limited = {key for kernel in kernels for key, _ in kernel} & {formal_type(formal) for formal in schema.inputs}
    unprobed = tuple(sorted(limited - set(probed_variables(schema))))
    return [(), unprobed] if unprobed else [()]


def probe_expansions(release: Release) -> None:
    trials = [
        (schema, opset, types, optional)
        for schema, opset in expandable(release)
        for optional in optional_variables(schema, release.kernels[schema.domain, schema.name, opset])
        for types in combinations(probed_variables(schema, optional))
        if not covers(release.kernels[schema.domain, schema.name, opset], types)
    ]
    refused = release.refusals([probe(*trial[:3], release.ir_version, trial[3]) for trial in trials])
    loading: dict[tuple[tuple[str, str, int], tuple[str, ...]], list[dict[str, str]]] = defaultdict(list)
    for (schema, opset, types, optional), why in zip(trials, refused):
        # A subgraph fixes the types of its probe, so one that loads stands for all.
        found = [] if why else [{} if has_subgraph(schema) else types]
        loading[(schema.domain, schema.name, opset), optional] += found
    for (key, _), found in loading.items():
        release.kernels[key] |= as_kernels(found)
    # The runtime turns these into initializers.
    for opset in range(1, release.highest_opset("") + 1):
        release.kernels["", "Constant", opset].add(())


def probe_modes(release: Release) -> None:
    """An expansion may depend on a mode, as Gelu's does: only the exact one needs Erf, which has few types."""
    trials = [
        (schema, opset, mode, types)
        for schema, opset in expandable(release)
        for mode in modes(schema.name)
        if mode[0] in schema.attributes and getattr(schema, "has_context_dependent_function", False)
        for types in combinations(probed_variables(schema))
        if not covers(release.kernels[schema.domain, schema.name, opset], types)
    ]
    models = [in_mode(probe(schema, opset, types, release.ir_version), *mode) for schema, opset, mode, types in trials]
    loading: dict[tuple[tuple[str, str, int], tuple[str, str]], list[dict[str, str]]] = defaultdict(list)
    for (schema, opset, mode, types), why in zip(trials, release.refusals(models)):
        loading[(schema.domain, schema.name, opset), mode] += [] if why else [types]
    for (key, mode), found in loading.items():
        release.modal[key] |= {(*mode, kernel) for kernel in as_kernels(found)}


def variants(schema: Any, opset: int, types: dict[str, str], ir_version: int) -> Iterator[tuple[str, onnx.ModelProto]]:
    """A float node, then the same with each switch turned, and in float16, for which the runtime mostly casts."""
    yield "", probe(schema, opset, types, ir_version)
    for name, formal in schema.attributes.items():
        usual = onnx.AttributeProto.FromString(formal._default_value)
        model = probe(schema, opset, types, ir_version)
        node = model.graph.node[0]
        if usual.type == usual.INT and usual.i in (0, 1) and all(a.name != name for a in node.attribute):
            node.attribute.append(onnx.helper.make_attribute(name, 1 - usual.i))
            yield f'"{name}", {1 - usual.i}', model
    halves = {key: name.replace("(float)", "(float16)") for key, name in types.items()}
    if is_expandable(schema) and all(name in probed_variables(schema)[key] for key, name in halves.items()):
        yield "NULL, ELEMENT_FLOAT16", probe(schema, opset, halves, ir_version)


def probe_exceptions(release: Release) -> None:
    trials = []
    for (domain, name, opset), kernels in list(release.kernels.items()):
        schema = schema_at(domain, name, opset)
        if not schema or not schema.inputs or domain.startswith("com."):
            continue
        types = {
            key: min(names, key=lambda name: name != "tensor(float)") for key, names in probed_variables(schema).items()
        }
        if covers(kernels, types):
            trials += [
                ((domain, name, opset), *variant) for variant in variants(schema, opset, types, release.ir_version)
            ]
    plain_loads = False
    for (key, variant, _), why in zip(trials, release.refusals([model for _, _, model in trials])):
        plain_loads = plain_loads if variant else not why
        if plain_loads and why and (variant.startswith("NULL") or UNSUPPORTED.search(why)):
            release.exceptions[key].add(variant)


def opset_ranges(release: Release) -> Iterator[tuple[str, str, int, int, Row]]:
    """A range that reaches the release's highest opset is left open, so that it can stand for later releases too."""
    opsets: dict[tuple[str, str, Any], set[int]] = defaultdict(set)
    rows: list[tuple[tuple[str, str, int], set[Any]]] = [
        *release.kernels.items(),
        *release.modal.items(),
        *release.exceptions.items(),
    ]
    for (domain, name, opset), kernels in rows:
        for kernel in kernels:
            opsets[domain, name, kernel].add(opset)
    for (domain, name, kernel), found in opsets.items():
        for first in (opset for opset in found if opset - 1 not in found):
            last = next(opset for opset in itertools.count(first) if opset + 1 not in found)
            yield domain or "ai.onnx", name, first, 0 if last == release.highest_opset(domain) else last, kernel


def sort_key(row: object) -> str:
    if isinstance(row, frozenset):
        return str(sorted(row))
    return str([sort_key(part) for part in row] if isinstance(row, tuple) else row)


def row_text(where: str, row: Any, sets: TypeSets) -> str:
    if isinstance(row, str):
        return f"EXCEPT({where}, {row})"
    macro = "KERNEL"
    if row and isinstance(row[0], str):
        macro, where, row = "KERNEL_IN_MODE", f'{where}, "{row[0]}", "{row[1]}"', row[2]
    types = "".join(f', {{"{key}", SET({sets.number(allowed)})}}' for key, allowed in row)
    return f"{macro}({where}{types})"


def write(releases: list[Release]) -> None:
    sets = TypeSets()
    entries = [set(opset_ranges(release)) for release in releases]
    lines = []
    for index, release in enumerate(releases):
        limits = ", ".join(f'{{"{domain or "ai.onnx"}", {opset}}}' for domain, opset in release.opsets.items())
        lines.append(
            f'RELEASE("onnxruntime-{release.number}", "{BUILDS[release.number]}", {release.ir_version}, {limits})'
        )
        added = entries[index] - (entries[index - 1] if index else set())
        for entry in sorted(added, key=lambda e: (*e[:4], sort_key(e[4]))):
            domain, name, first, last, kernel = entry
            gone = next((later for later in range(index, len(releases)) if entry not in entries[later]), 0)
            where = f'{index}, {gone}, "{domain}", "{name}", {first}, {last}'
            lines.append(row_text(where, kernel, sets))
    credit = "// Measured from ONNX Runtime (MIT). Written by derive_runtimes.py."
    legend = "// KERNEL(first release, first without it, domain, operator, first opset, last opset, types); 0: no end"
    (HERE / "runtimes" / "kernels.def").write_text("\n".join([credit, legend, *lines]) + "\n")
    type_sets = [f"TYPE_SET({number}, {text or 0})" for text, number in sets.numbers.items()]
    (HERE / "runtimes" / "type_sets.def").write_text("\n".join([credit, *type_sets]) + "\n")


def main() -> None:
    verify_tables()
    releases = [Release(number) for number in BUILDS]
    with ThreadPoolExecutor(2) as pool:
        for step in (measure_limits, read_kernels, probe_expansions, probe_modes, probe_exceptions):
            list(pool.map(step, releases))
    write(releases)


if __name__ == "__main__":
    main()
