"""One-node models made from an operator's signature, to ask a runtime what it loads."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

CASES = Path(onnx.__file__).parent / "backend" / "test" / "data" / "node"
# Attributes that choose the type of an output.
TYPE_ATTRIBUTES = ("to", "dtype", "output_datatype", "output_dtype")
PLACEHOLDERS = {"INT": 1, "FLOAT": 1.0, "STRING": "a", "INTS": [1], "FLOATS": [1.0], "STRINGS": ["a"]}


@functools.cache
def single_nodes() -> list[onnx.GraphProto]:
    graphs = [onnx.load(case).graph for case in sorted(CASES.glob("*/model.onnx"))]
    return [graph for graph in graphs if len(graph.node) == 1]


@functools.cache
def modes(operator: str) -> list[tuple[str, str]]:
    """The string attributes that its conformance cases state, with their values."""
    nodes = [graph.node[0] for graph in single_nodes() if graph.node[0].op_type == operator]
    return sorted({(a.name, a.s.decode()) for node in nodes for a in node.attribute if a.type == a.STRING})


def in_mode(model: onnx.ModelProto, name: str, value: str) -> onnx.ModelProto:
    node = model.graph.node[0]
    others = [attribute for attribute in node.attribute if attribute.name != name]
    node.ClearField("attribute")
    node.attribute.extend([*others, helper.make_attribute(name, value)])
    return model


@functools.cache
def examples() -> dict[str, onnx.GraphProto]:
    """For each operator, its plainest conformance case, which lends its attributes and shapes."""
    single = list(single_nodes())
    single.sort(key=lambda graph: (len(graph.node[0].attribute), len(graph.input), len(graph.name)), reverse=True)
    return {graph.node[0].op_type: graph for graph in single}


def has_subgraph(schema: Any) -> bool:
    return any(formal.type.name == "GRAPH" for formal in schema.attributes.values())


def element_of(name: str) -> int:
    return int(onnx.TensorProto.DataType.Value(re.findall(r"\w+", name)[-1].upper()))


def type_proto(name: str, shape: list[int] | None) -> onnx.TypeProto:
    wrapper, _, inner = name.removesuffix(")").partition("(")
    if wrapper == "seq":
        return helper.make_sequence_type_proto(type_proto(inner, shape))
    if wrapper == "optional":
        return helper.make_optional_type_proto(type_proto(inner, shape))
    if wrapper == "map":
        key, _, value = inner.partition(",")
        return helper.make_map_type_proto(element_of(key), helper.make_tensor_type_proto(element_of(value), None))
    return helper.make_tensor_type_proto(element_of(name), shape)


def formal_type(formal: Any) -> str:
    return str(formal.type_str if hasattr(formal, "type_str") else formal.typeStr)


def used_formals(schema: Any, variables: Iterable[str] = ()) -> tuple[list[Any], list[Any]]:
    """The inputs and outputs that a probe has: the required ones, and inputs up to the first of each variable."""
    names = [formal_type(formal) for formal in schema.inputs]
    count = max(schema.min_input, 1, *(names.index(name) + 1 for name in variables if name in names))
    return list(schema.inputs[:count]), list(schema.outputs[: max(schema.min_output, 1)])


def attributes_of(schema: Any, types: dict[str, str], example: onnx.GraphProto | None) -> list[onnx.AttributeProto]:
    stated = {a.name: a for a in (example.node[0].attribute if example else ()) if a.name in schema.attributes}
    for name, formal in schema.attributes.items():
        if formal.required and name not in stated and formal.type.name in PLACEHOLDERS:
            stated[name] = helper.make_attribute(name, PLACEHOLDERS[formal.type.name])
    output = types.get(formal_type(schema.outputs[0]), "") if schema.outputs else ""
    for name in [name for name in (*TYPE_ATTRIBUTES, "value") if output and name in schema.attributes]:
        kind = schema.attributes[name].type.name
        if kind == "INT":
            stated[name] = helper.make_attribute(name, element_of(output))
        elif kind == "TENSOR":
            zero = np.zeros(1, helper.tensor_dtype_to_np_dtype(element_of(output)))
            stated[name] = helper.make_attribute(
                name, numpy_helper.from_array(zero.astype(str) if zero.dtype == object else zero)
            )
    return list(stated.values())


def probe(
    schema: Any, opset: int, types: dict[str, str], ir_version: int, optional: Iterable[str] = ()
) -> onnx.ModelProto:
    """A model of one node, whose type variables have these types. It has an input for each of the `optional` ones."""
    example = examples().get(schema.name) if not schema.domain.startswith("com.") else None
    tensors = [value.type.tensor_type for value in example.input] if example else []
    shapes = [[d.dim_value for d in t.shape.dim] if t.HasField("shape") else None for t in tensors]

    def declare(prefix: str, formals: list[Any], shapes: list[list[int] | None]) -> list[onnx.ValueInfoProto]:
        names = [types.get(formal_type(formal), min(formal.types)) for formal in formals]
        return [
            helper.make_value_info(f"{prefix}{i}", type_proto(name, shapes[i] if i < len(shapes) else None))
            for i, name in enumerate(names)
        ]

    formal_inputs, formal_outputs = used_formals(schema, optional)
    inputs, outputs = declare("x", formal_inputs, shapes), declare("y", formal_outputs, [])
    for output in outputs if has_subgraph(schema) else ():
        output.ClearField("type")
    node = helper.make_node(schema.name, [v.name for v in inputs], [v.name for v in outputs], domain=schema.domain)
    node.attribute.extend(attributes_of(schema, types, example))
    imports = [helper.make_opsetid(*pair) for pair in ({"": 17} | {schema.domain: opset}).items()]
    graph = helper.make_graph([node], "probe", inputs, outputs)
    return helper.make_model(graph, opset_imports=imports, ir_version=ir_version)


def header_probe(ir_version: int, domain: str, opset: int) -> onnx.ModelProto:
    """A model without nodes, so that only its versions can keep it from loading."""
    value = helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, [1])
    imports = [helper.make_opsetid(*pair) for pair in ({"": 13} | {domain: opset}).items()]
    graph = helper.make_graph([], "probe", [value], [value])
    return helper.make_model(graph, opset_imports=imports, ir_version=ir_version)
