"""How the releases of ONNX Runtime differ in the signatures of its own operators, for derive_signatures.py.

The registry has one signature for each, which takes what any release takes. Conditions narrow it to each release's own.
"""

from __future__ import annotations

import functools
import itertools
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import onnx
import onnxruntime
from releases import BUILDS, tables

CONDITIONS = Path(__file__).parent / "targets" / "onnxruntime" / "signatures.json"
SIDES = ("inputs", "outputs")
ANY_NUMBER = 2**31 - 1

Json = dict[str, Any]
Option = IntEnum("Option", ["SINGLE", "OPTIONAL", "VARIADIC"], start=0)


@functools.cache
def schemas_of(release: str) -> dict[tuple[str, str, int], Json]:
    return {(schema["domain"], schema["name"], schema["since"]): schema for schema in tables(release)["schemas"]}


def history(key: tuple[str, str, int]) -> dict[str, Json]:
    return {release: schemas_of(release)[key] for release in BUILDS if key in schemas_of(release)}


def widened(key: tuple[str, str, int], usual: Any) -> Any:
    """A schema as the Python package gives them. It has the operands and attributes of the usual release, on which the
    rules are tested, or of the newest if that lacks the operator. It demands only what every release demands."""
    versions = list(history(key).values())
    base = usual_schema(key) or versions[-1]
    variables: dict[str, set[str]] = defaultdict(set)
    sides: dict[str, list[SimpleNamespace]] = {}
    for side in SIDES:
        sides[side] = []
        for index, formal in enumerate(base[side]):
            others = [version[side][index] for version in versions if index < len(version[side])]
            others = [other for other in others if other["name"] == formal["name"]]
            variables[formal["type"]].update(name for other in others for name in other["types"])
            optional = any(other["option"] == Option.OPTIONAL for other in others)
            sides[side].append(
                SimpleNamespace(
                    name=formal["name"],
                    type_str=formal["type"],
                    types=variables[formal["type"]],
                    option=Option.OPTIONAL if optional else Option(formal["option"]),
                    is_homogeneous=not usual or getattr(usual, side)[index].isHomogeneous,
                )
            )
    stated = (
        {c.type_param_str: variables[c.type_param_str] or c.allowed_type_strs for c in usual.type_constraints}
        if usual
        else {}
    )
    stated = stated or {name: types for name, types in variables.items() if "(" not in name}
    attributes = {
        name: SimpleNamespace(
            name=name,
            type=SimpleNamespace(name=onnx.AttributeProto.AttributeType.Name(formal["type"])),
            required=all(version["attributes"].get(name, {}).get("required") for version in versions),
            _default_value=usual.attributes[name]._default_value if usual else b"",
        )
        for name, formal in base["attributes"].items()
    }
    return SimpleNamespace(
        domain=key[0],
        name=key[1],
        since_version=key[2],
        deprecated=bool(usual and usual.deprecated),
        min_input=min(version["counts"]["inputs"][0] for version in versions),
        min_output=min(version["counts"]["outputs"][0] for version in versions),
        attributes=attributes,
        type_constraints=[SimpleNamespace(type_param_str=k, allowed_type_strs=v) for k, v in stated.items()],
        **sides,
    )


def usual_schema(key: tuple[str, str, int]) -> Json | None:
    return schemas_of(onnxruntime.__version__.rpartition(".")[0]).get(key)


@dataclass(frozen=True)
class Demand:
    require: str
    meaning: str
    help: str = ""


def listed(names: list[str]) -> str:
    return "[" + ",".join(f"'{name}'" for name in names) + "]"


def in_words(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} or {words[-1]}" if len(words) > 1 else words[0]


def counted(count: int, plural: str) -> str:
    return f"{count} {plural[:-1] if count == 1 else plural}"


def count_demands(own: Json, known: Any) -> Iterator[Demand]:
    for side, least_known in zip(SIDES, (known.min_input, known.min_output)):
        least, most = own["counts"][side]
        if most < ANY_NUMBER:
            yield Demand(f"len({side}) <= {most}", f"it has at most {counted(most, side)}")
        needed = [
            (index, formal.name)
            for index, (formal, its) in enumerate(zip(getattr(known, side), own[side]))
            if formal.option != its["option"] == Option.SINGLE
        ]
        for _, name in needed:
            yield Demand(f"has({name})", f"it has the {side[:-1]} {name}")
        if least > max([least_known, *(index + 1 for index, _ in needed)]):
            yield Demand(f"len({side}) >= {least}", f"it has at least {counted(least, side)}")


def attribute_demands(own: Json, known: Any, ever: list[str]) -> Iterator[Demand]:
    for name, formal in own["attributes"].items():
        if formal["required"] and not (name in known.attributes and known.attributes[name].required):
            yield Demand(f"'{name}' in attributes", f"it states the attribute {name}")
    if own["takes_any_attribute"]:
        return
    for name in sorted(set(ever) - set(own["attributes"])):
        require = f"not has({name})" if name in known.attributes else f"'{name}' not in attributes"
        yield Demand(require, f"it has no attribute {name}")
    if ever:
        yield Demand(
            f"attributes in {listed(ever)}",
            "it has no attribute that every release lacks",
            "remove or respell that one",
        )
    else:
        yield Demand("len(attributes) == 0", "it has no attributes", "remove them")


def type_demands(own: Json, known: Any) -> Iterator[Demand]:
    """Of the operands that share a type, the first that is always there stands for all."""
    groups = defaultdict(list)
    for side in SIDES:
        for formal, its in zip(getattr(known, side), own[side]):
            groups[its["type"]].append((formal, its))
    for members in groups.values():
        leader = next((formal for formal, its in members if its["option"] == Option.SINGLE), None)
        for formal, its in members:
            name, elements = formal.name, [t.removeprefix("tensor(").removesuffix(")") for t in its["types"]]
            if leader and formal.type_str != leader.type_str:
                yield Demand(f"type({name}) == type({leader.name})", f"{name} has the type of {leader.name}")
            elif (formal is leader or not leader) and formal.types != set(its["types"]):
                yield Demand(f"type({name}) in {listed(elements)}", f"{name} is {in_words(elements)}")


def spans(releases: set[str]) -> Iterator[tuple[str, str | None]]:
    for inside, run in itertools.groupby(BUILDS, releases.__contains__):
        first, *_, last = [*run] * 2
        if inside:
            yield first, None if last == list(BUILDS)[-1] else last


def write_conditions(signatures: list[Any]) -> None:
    operators = defaultdict(list)
    for known in signatures:
        versions = history((known.domain, known.name, known.since_version))
        ever = sorted({name for version in versions.values() for name in version["attributes"]})
        holding = defaultdict(set)
        for release, own in versions.items():
            for demand in (*count_demands(own, known), *attribute_demands(own, known, ever), *type_demands(own, known)):
                holding[demand].add(release)
        # An alias gives way to the standard's operator of that name.
        standard = [s.since_version for s in onnx.defs.get_all_schemas_with_history() if s.name == known.name]
        when = f"opset < {min(standard)}" if standard and not known.domain else ""
        for demand, releases in holding.items():
            for span in spans(releases):
                operators[demand, span, when].append(f"{known.domain}.{known.name}".removeprefix("."))
    lines = []
    for (demand, span, when), names in operators.items():
        bounds = None if span == (next(iter(BUILDS)), None) else span
        entry = {"operators": names, "releases": bounds, "when": when, **vars(demand)}
        lines.append(json.dumps({key: value for key, value in entry.items() if value}, separators=(",", ":")))
    description = "The signatures of each release's own operators. Written by derive_signatures.py."
    conditions = ",\n".join(lines)
    CONDITIONS.write_text(f'{{"target_version":1,"description":"{description}","conditions":[\n{conditions}\n]}}\n')
