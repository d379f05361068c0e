"""Small models with their right outputs, to ask a real runtime what it computes."""

from __future__ import annotations

import hashlib
import sys
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnx.parser
import onnx.reference
import onnxruntime
from onnx import helper, numpy_helper

sys.path.append(str(Path(__file__).parents[1] / "tests" / "reference"))

from runtimes import HALF_TOLERANCE, PLAIN_TYPES, TOLERANCE, Case  # noqa: E402

USUAL_OPSET = 18
SYMBOL_SIZE = 3

Feed = dict[str, np.ndarray]


def numpy_type(name: str) -> np.dtype:
    return np.dtype(helper.tensor_dtype_to_np_dtype(onnx.TensorProto.DataType.Value(name.upper())))


def type_name(array: np.ndarray) -> str:
    return str(onnx.TensorProto.DataType.Name(helper.np_dtype_to_tensor_dtype(array.dtype))).lower()


def right_outputs(model: onnx.ModelProto, feed: Feed) -> list[np.ndarray]:
    """By ONNX Runtime or, for what that lacks, by ONNX's own reference."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    try:
        return list(onnxruntime.InferenceSession(model.SerializeToString(), options).run(None, feed))
    except Exception:  # ONNX Runtime's errors share no narrower base.
        return [np.asarray(y) for y in onnx.reference.ReferenceEvaluator(model).run(None, feed)]


def as_case(name: str, model: onnx.ModelProto, feed: Feed, folder: Path) -> Any:
    """Declares the model's outputs as they turn out, with open sizes if an input has any."""
    for output in model.graph.output:
        output.ClearField("type")
    outputs = right_outputs(model, feed)
    is_static = all(dim.HasField("dim_value") for v in model.graph.input for dim in v.type.tensor_type.shape.dim)
    for output, array in zip(model.graph.output, outputs):
        sizes = array.shape if is_static else [None] * array.ndim
        output.type.CopyFrom(helper.make_tensor_type_proto(helper.np_dtype_to_tensor_dtype(array.dtype), sizes))
    contents = model.SerializeToString()
    path = folder / f"{hashlib.sha256(contents).hexdigest()[:16]}.onnx"
    path.write_bytes(contents)
    if any(tensor.name == "External" for tensor in model.graph.initializer):
        path.with_suffix(".data").unlink(missing_ok=True)
        onnx.save(model, path, save_as_external_data=True, location=f"{path.stem}.data", size_threshold=0)
    half = any(array.dtype == np.float16 for array in (*feed.values(), *outputs))
    expected = {output.name: array for output, array in zip(model.graph.output, outputs)}
    return Case(name, "probes", path, [feed], [expected], HALF_TOLERANCE if half else TOLERANCE, half, False)


def seeded(value: onnx.ValueInfoProto, random: np.random.Generator, symbol_size: int = SYMBOL_SIZE) -> np.ndarray:
    tensor = value.type.tensor_type
    sizes = [dim.dim_value if dim.HasField("dim_value") else symbol_size for dim in tensor.shape.dim]
    dtype = np.dtype(helper.tensor_dtype_to_np_dtype(tensor.elem_type))
    if dtype.kind == "b" or value.name.lower().startswith("i"):
        return np.asarray(random.integers(0, 2, sizes)).astype(dtype)
    if dtype.kind in "iu":
        return np.asarray(random.integers(1, 8, sizes)).astype(dtype)
    is_positive = value.name.lower().startswith("p")
    return np.asarray(random.uniform(0.5, 2, sizes) if is_positive else random.normal(size=sizes)).astype(dtype)


def parsed_example(text: str) -> tuple[onnx.ModelProto, Feed]:
    """A graph in ONNX's text syntax, without its name, and perhaps after "opset N:". Outputs need no types.

    Inputs are random. One whose name begins with "i" holds 0 and 1, one with "p" is positive, and one with a capital
    letter becomes an initializer. If one is named "External", the initializers go into a file of their own.
    """
    head, _, rest = text.strip().partition(":")
    opset, graph = (int(head.split()[1]), rest) if head.startswith("opset") else (USUAL_OPSET, text)
    imports = [helper.make_opsetid("", opset)]
    imports += [
        helper.make_opsetid(domain, version)
        for domain, version in (("com.microsoft", 1), ("ai.onnx.ml", 3), ("local", 1))
        if f"{domain}." in graph
    ]
    model = onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["" : {opset}]> probe {graph}')
    model.ir_version = max(8, helper.find_min_ir_version_for(imports[:1]))
    model.opset_import.extend(imports[1:])
    random = np.random.default_rng(0)
    feed = {value.name: seeded(value, random) for value in model.graph.input if value.type.HasField("tensor_type")}
    for value in [value for value in model.graph.input if value.name[0].isupper()]:
        model.graph.initializer.append(numpy_helper.from_array(feed.pop(value.name), value.name))
        model.graph.input.remove(value)
    return model, feed


def unfed_case(text: str, folder: Path) -> Any:
    """For a model that is only loaded: one that takes or gives a sequence, or whose text follows "unfed"."""
    model, _ = parsed_example(text.removeprefix("unfed"))
    contents = model.SerializeToString()
    path = folder / f"{hashlib.sha256(contents).hexdigest()[:16]}.onnx"
    path.write_bytes(contents)
    return Case(text, "unfed", path, [{}], [{model.graph.output[0].name: np.zeros(0)}], TOLERANCE, False, False)


def rerun_case(text: str, folder: Path) -> Any:
    """For a model whose text follows "rerun": it is run a second time, with larger sizes for its symbols."""
    model, feed = parsed_example(text.removeprefix("rerun"))
    case = as_case(text, model, feed, folder)
    random = np.random.default_rng(1)
    larger = {value.name: seeded(value, random, SYMBOL_SIZE + 1) for value in model.graph.input}
    expected = dict(zip(case.expected[0], right_outputs(model, larger)))
    return replace(case, feeds=[feed, larger], expected=[*case.expected, expected])


def example_case(text: str, folder: Path) -> Any:
    if text.startswith("rerun"):
        return rerun_case(text, folder)
    if text.startswith("unfed") or "seq(" in text.partition("{")[0]:
        return unfed_case(text, folder)
    return as_case(text, *parsed_example(text), folder)


def retyped(array: np.ndarray, name: str) -> np.ndarray:
    """Small whole numbers other than 0 stand in for what the type cannot hold, so that any may divide."""
    dtype = numpy_type(name)
    if dtype.kind == "b" and array.dtype.kind != "b" and array.size:
        array = array > np.median(array)
    elif dtype.kind != "f" and (array.dtype.kind == "f" or not np.array_equal(array.astype(dtype), array)):
        array = 1 + np.floor(np.abs(np.nan_to_num(array.astype(np.float64))).clip(0, 100) * 7) % 5
    return np.asarray(array).astype(dtype)


def is_overflowing(case: Any) -> bool:
    """Whether a result may have left its type's range, where ONNX does not say what it is."""
    model, feed = onnx.load(case.path), case.feeds[0]
    outputs = list(case.expected[0].values())
    if any(y.dtype == np.float16 and not np.isfinite(y).all() for y in outputs):
        return True
    if outputs[0].dtype.kind not in "iu" or model.graph.node[0].op_type.startswith("Bit"):
        return False
    narrow, wide = outputs[0].dtype, np.dtype(np.int64)
    for value in (*model.graph.input, *model.graph.output):
        if value.type.tensor_type.elem_type == helper.np_dtype_to_tensor_dtype(narrow):
            value.type.tensor_type.elem_type = onnx.TensorProto.INT64
    for tensor in model.graph.initializer:
        if (array := numpy_helper.to_array(tensor)).dtype == narrow:
            tensor.CopyFrom(numpy_helper.from_array(array.astype(wide), tensor.name))
    try:
        exact = right_outputs(model, {key: x.astype(wide) if x.dtype == narrow else x for key, x in feed.items()})
    except Exception:  # The operator has no wider form, so its result is defined.
        return False
    return not np.array_equal(exact[0], outputs[0])


def operands_by_variable(schema: Any, node: onnx.NodeProto) -> dict[str, list[tuple[str, str]]]:
    """For each type variable, the formal and actual names of the node's inputs that have it."""
    operands: dict[str, list[tuple[str, str]]] = {}
    for position, name in enumerate(node.input):
        formal = schema.inputs[min(position, len(schema.inputs) - 1)]
        if name:
            operands.setdefault(formal.type_str, []).append((formal.name, name))
    return operands


def retyped_case(case: Any, names: set[str], element: str, folder: Path) -> Any:
    """With these inputs in another type, and no NaN or infinity in the others. None if no reference computes it."""
    model = onnx.load(case.path)
    feed = {
        key: retyped(x, element) if key in names else np.asarray(np.nan_to_num(x, posinf=1, neginf=1))
        for key, x in case.feeds[0].items()
    }
    for value in (value for value in model.graph.input if value.name in names):
        value.type.tensor_type.elem_type = onnx.TensorProto.DataType.Value(element.upper())
    for tensor in (tensor for tensor in model.graph.initializer if tensor.name in names):
        tensor.CopyFrom(numpy_helper.from_array(retyped(numpy_helper.to_array(tensor), element), tensor.name))
    try:
        with warnings.catch_warnings(action="ignore"):
            return as_case(f"{case.name} in {element}", model, feed, folder)
    except Exception:  # The references' errors share no narrower base.
        return None


def input_types(case: Any) -> dict[str, str]:
    graph = onnx.load(case.path).graph
    arrays = case.feeds[0] | {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    return {name: type_name(array) for name, array in arrays.items()}


def type_trials(case: Any) -> Iterator[tuple[str, str, list[set[str]]]]:
    """For a model of one standard node, each type variable's first input with each plain type that it may have.

    With them come the sets of inputs to retype: none if they have that type, else those of the variable, and then
    those of its neighbours too, since a runtime may want one type where ONNX allows two.
    """
    source, types = onnx.load(case.path), input_types(case)
    node = source.graph.node[0]
    if any(attribute.HasField("g") for attribute in node.attribute):  # Its subgraph would keep the old types.
        return
    opset = next(entry.version for entry in source.opset_import if entry.domain == node.domain)
    schema = onnx.defs.get_schema(node.op_type, opset, node.domain)
    allowed = {variable.type_param_str: variable.allowed_type_strs for variable in schema.type_constraints}
    variables = operands_by_variable(schema, node)
    for variable, operands in variables.items():
        (formal, first), names = operands[0], {name for _, name in operands}
        for element in sorted(PLAIN_TYPES):
            takers = [other for other in variables if f"tensor({element})" in allowed.get(other, ())]
            alike = {name for other in takers for _, name in variables[other] if types[name] == types[first]}
            if variable in takers:
                yield formal, element, [] if element == types[first] else [names] if alike == names else [names, alike]
