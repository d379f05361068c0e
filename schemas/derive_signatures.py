"""Write signatures/*.def from the installed onnx and onnxruntime: operands, attributes and types.

The signatures of ONNX Runtime's own operators are widened to take what any of its releases takes, and
targets/onnxruntime/signatures.json says what each release demands.
"""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnxruntime.capi import _pybind_state
from release_signatures import schemas_of, widened, write_conditions
from releases import BUILDS

FOLDER = Path(__file__).with_name("signatures")
MICROSOFT = "com.microsoft"
# What ONNX Runtime takes in the default domain at version 1, though ONNX has the name later or not at all.
ALIASES = {"LayerNormalization", "MeanVarianceNormalization", "SimplifiedLayerNormalization", "ThresholdedRelu"}
# What ONNX called experimental and then dropped, and ONNX Runtime still runs.
EXPERIMENTAL = {"Affine", "Crop", "DynamicSlice", "ImageScaler", "ParametricSoftplus", "Scale", "ScaledTanh"}
FORMS = {
    r"tensor\((\w+)\)": "TENSOR",
    r"sparse_tensor\((\w+)\)": "SPARSE",
    r"seq\(tensor\((\w+)\)\)": "SEQUENCE",
    r"optional\(tensor\((\w+)\)\)": "OPTIONAL",
    r"optional\(seq\(tensor\((\w+)\)\)\)": "OPTIONAL_SEQUENCE",
    r"map\(int64, ?(\w+)\)": "INT_MAP",
    r"map\(string, ?(\w+)\)": "STRING_MAP",
    r"seq\(map\(int64, ?(\w+)\)\)": "INT_MAP_SEQUENCE",
    r"seq\(map\(string, ?(\w+)\)\)": "STRING_MAP_SEQUENCE",
}


class TypeSets:
    """Numbers each distinct set of types, so that signatures share them."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}

    def number(self, types: Iterable[str]) -> int:
        elements = defaultdict(set)
        for name in types:
            form, match = next((form, m) for pattern, form in FORMS.items() if (m := re.fullmatch(pattern, name)))
            elements[form].add(match[1].upper())
        parts = [
            f"[FORM_{form}] = "
            + " | ".join(f"E({e})" for e in sorted(elements[form], key=onnx.TensorProto.DataType.Value))
            for form in FORMS.values()
            if form in elements
        ]
        return self.numbers.setdefault(", ".join(parts), len(self.numbers))


def either(item: Any, onnx_name: str, runtime_name: str) -> Any:
    """A property that the two packages spell differently."""
    return getattr(item, onnx_name if hasattr(item, onnx_name) else runtime_name)


def float_literal(value: float) -> str:
    return f"{np.float32(value)!s}F"


def default_of(attribute: Any) -> str:
    proto = onnx.AttributeProto.FromString(attribute._default_value)
    if not proto.type:
        return ""
    value = onnx.helper.get_attribute_value(proto)
    items = value if isinstance(value, list) else [value]
    literals = [
        f"TEXT({json.dumps(item.decode())})"
        if isinstance(item, bytes)
        else (float_literal(item) if isinstance(item, float) else str(item))
        for item in items
    ]
    return ", ".join(literals)


def attribute_text(attribute: Any) -> str:
    kind = attribute.type.name
    if default := default_of(attribute):
        return f'DEFAULT_{kind}("{attribute.name}", {default})'
    return f'{"REQUIRED" if attribute.required else "ATTRIBUTE"}("{attribute.name}", {kind})'


def signature_line(schema: Any, domain: str, sets: TypeSets) -> str:
    variables = {c.type_param_str: c.allowed_type_strs for c in schema.type_constraints}

    def formal_text(formal: Any) -> str:
        name = either(formal, "type_str", "typeStr")
        option = formal.option.name.upper()
        if option == "VARIADIC" and not either(formal, "is_homogeneous", "isHomogeneous"):
            option = "MIXED"
        if name in variables:
            return f'{option}("{formal.name}", {list(variables).index(name)}, {sets.number(variables[name])})'
        return f'{option}("{formal.name}", FIXED_TYPE, {sets.number(formal.types)})'

    columns = {
        "INPUTS": [formal_text(formal) for formal in schema.inputs],
        "OUTPUTS": [formal_text(formal) for formal in schema.outputs],
        "ATTRIBUTES": [attribute_text(attribute) for _, attribute in sorted(schema.attributes.items())],
        "VARIABLES": [f'VARIABLE("{name}", {sets.number(types)})' for name, types in variables.items()],
    }
    parts = [f'"{domain}", "{schema.name}", {schema.since_version}']
    parts.append(f".min_inputs = {schema.min_input}, .min_outputs = {schema.min_output}")
    parts += [f"{column}({', '.join(items)})" for column, items in columns.items() if items]
    parts += [".deprecated = true"] * schema.deprecated
    parts += [".alias = true"] * (not schema.domain and (domain == MICROSOFT or schema.name in EXPERIMENTAL))
    return f"SIGNATURE({', '.join(parts)})"


def main() -> None:
    schemas = [(schema.domain or "ai.onnx", schema) for schema in onnx.defs.get_all_schemas_with_history()]
    usual = {(s.domain, s.name, s.since_version): s for s in _pybind_state.get_all_operator_schema()}
    schemas += [
        ("ai.onnx", schema) for (domain, name, _), schema in usual.items() if not domain and name in EXPERIMENTAL
    ]
    own = [
        widened((domain, name, since), usual.get((domain, name, since)))
        for domain, name, since in sorted(schemas_of(list(BUILDS)[-1]))
        if domain == MICROSOFT or (not domain and name in ALIASES and since == 1)
    ]
    write_conditions(own)
    schemas += [(MICROSOFT, schema) for schema in own]
    schemas.sort(key=lambda pair: (pair[0], pair[1].name, pair[1].since_version))
    sets = TypeSets()
    signatures = [signature_line(schema, domain, sets) for domain, schema in schemas]
    credit = (
        f"// Facts from ONNX {onnx.__version__} (Apache-2.0) and ONNX Runtime {onnxruntime.__version__} (MIT). "
        "Written by derive_signatures.py."
    )
    type_sets = [f"TYPE_SET({number}, {text})" for text, number in sets.numbers.items()]
    (FOLDER / "operators.def").write_text("\n".join([credit, *signatures]) + "\n")
    (FOLDER / "type_sets.def").write_text("\n".join([credit, *type_sets]) + "\n")


if __name__ == "__main__":
    main()
