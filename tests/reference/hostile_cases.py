"""The damaged, absurd and mistaken files that hostile.py feeds to onnxvet, each with its exit statuses."""

from __future__ import annotations

import gzip
import io
import json
import os
import random
import struct
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import onnx
import onnx.parser
from common import conformance_cases
from onnx import TensorProto, helper, numpy_helper

OPSETS = (11, 13, 17, 21, 23)
FILE_BYTES = 256 << 20
SOUND, FAULTY, EITHER, UNUSABLE = (0,), (1,), (0, 1), (2,)
WRITERS = ("annotate", "convert")
LOWEST, HIGHEST = -(2**63), 2**63 - 1
EXTREMES = (LOWEST, LOWEST + 1, -(2**31) - 1, -(2**31), -2, -1, 0, 2**31 - 1, 2**31, 2**32, 2**62, HIGHEST)
DEPTH = 10_000
MARK = "MARK"


@dataclass(frozen=True)
class Case:
    name: str
    data: bytes | None
    statuses: Sequence[int]
    path: str = "model.onnx"
    output: str = "out.onnx"
    opset: int = 21
    cause: str | None = None
    prepare: Callable[[Path], object] | None = None
    commands: Sequence[str] | None = None  # None for all.
    options: Sequence[str] = ()
    file_bytes: int = FILE_BYTES
    is_mendable: bool = False  # A repair or a cut may end its error.
    is_cheap: bool = False  # It must take little time and memory, and give a small output.


def model_of(text: str) -> onnx.ModelProto:
    return onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["": 17, "local": 1]> {text}')


def encoded(text: str) -> bytes:
    return model_of(text).SerializeToString()


def adding(weight: TensorProto, size: int | str = 4) -> bytes:
    """A model that adds the tensor `w` to its input."""
    model = model_of(f"g (float[{size}] x) => (float[{size}] y) {{ y = Add(x, w) }}")
    model.graph.initializer.append(weight)
    return model.SerializeToString()


def floats(dims: Sequence[int], raw: bytes) -> TensorProto:
    return TensorProto(name="w", data_type=TensorProto.FLOAT, dims=dims, raw_data=raw)


def field_head(number: int, length: int) -> bytes:
    """The tag and length that open a nested protobuf field."""
    out = bytearray()
    for value in (number << 3 | 2, length):
        while value > 127:
            out.append(value & 127 | 128)
            value >>= 7
        out.append(value)
    return bytes(out)


def nest(core: bytes, layers: Sequence[tuple[bytes, int]]) -> bytes:
    """Wrap `core` from the inside out. A layer is a message's other fields and the number of the nesting one."""
    heads, length = [], len(core)
    for others, number in layers:
        heads.append(others + field_head(number, length))
        length += len(heads[-1])
    return b"".join(reversed(heads)) + core


def around_graph() -> tuple[bytes, int]:
    """The outermost layer for `nest`."""
    return onnx.ModelProto(ir_version=8, opset_import=[helper.make_opsetid("", 17)]).SerializeToString(), 7


def nested_ifs(depth: int) -> bytes:
    def branch(name: str, *nodes: onnx.NodeProto) -> onnx.GraphProto:
        return helper.make_graph(nodes, name, [], [helper.make_tensor_value_info(name, TensorProto.BOOL, [])])

    def leaf(name: str) -> onnx.GraphProto:
        return branch(name, helper.make_node("Not", ["c"], [name]))

    then = onnx.AttributeProto(name="then_branch", type=onnx.AttributeProto.GRAPH).SerializeToString()
    layers = []
    for level in range(depth):
        node = helper.make_node("If", ["c"], [f"y{level}"], else_branch=leaf(f"e{level}"))
        graph = branch(f"y{level}")
        if level == depth - 1:
            graph.input.append(helper.make_tensor_value_info("c", TensorProto.BOOL, []))
        layers += [(then, 6), (node.SerializeToString(), 5), (graph.SerializeToString(), 1)]
    return nest(leaf("core").SerializeToString(), [*layers, around_graph()])


def nested_types(depth: int) -> bytes:
    graph = model_of("g (float[1] x) => (float[1] y) { y = Relu(x) }").graph.SerializeToString()
    value = onnx.ValueInfoProto(name="deep").SerializeToString()
    core = helper.make_tensor_type_proto(TensorProto.FLOAT, [1]).SerializeToString()
    return nest(core, [*[(b"", 1), (b"", 4)] * depth, (value, 2), (graph, 11), around_graph()])


def calling(bodies: Sequence[str]) -> bytes:
    """A model that calls f0, where function fN turns `a` into `b` with the Nth body."""
    head = '<domain: "local", opset_import: ["": 17, "local": 1]>'
    functions = "".join(f"{head} f{index} (a) => (b) {{ {body} }}\n" for index, body in enumerate(bodies))
    return encoded(f"g (float[n] x) => (float[?] y) {{ y = local.f0(x) }}\n{functions}")


def truncated(rng: random.Random, source: Path) -> Case:
    data = source.read_bytes()
    graph = onnx.load_from_string(data).graph.SerializeToString()
    cut = data.index(graph) + rng.randrange(len(graph))
    return Case(f"{source.parent.name} cut at {cut}", data[:cut], FAULTY)


def flipped(rng: random.Random, source: Path) -> Case:
    data = bytearray(source.read_bytes())
    bits = sorted(rng.sample(range(8 * len(data)), rng.choice((1, 1, 1, 2, 8))))
    for bit in bits:
        data[bit // 8] ^= 1 << bit % 8
    return Case(f"{source.parent.name} bits {bits}", bytes(data), EITHER, opset=rng.choice(OPSETS))


def extreme(rng: random.Random, source: Path) -> Case:
    """A conformance model with its integer inputs made constant, and up to three of its integers made extreme."""
    model = onnx.load(source)
    graph = model.graph
    for index, value in enumerate(graph.input):
        sample = source.parent / "test_data_set_0" / f"input_{index}.pb"
        if value.type.tensor_type.elem_type == TensorProto.INT64 and sample.exists():
            array = numpy_helper.to_array(onnx.load_tensor(sample))
            graph.initializer.add(name=value.name, data_type=TensorProto.INT64, dims=array.shape, int64_data=array.flat)
    for value in [v for v in graph.input if any(v.name == tensor.name for tensor in graph.initializer)]:
        graph.input.remove(value)
    attributes = [attribute for node in graph.node for attribute in node.attribute]
    lists = [*(a.ints for a in attributes), *(tensor.int64_data for tensor in graph.initializer)]
    groups: list[list[tuple[Any, int | str]]] = [
        [(a, "i") for a in attributes if a.type == a.INT],
        [(values, index) for values in lists for index in range(len(values))],
        [(dim, "dim_value") for value in graph.input for dim in value.type.tensor_type.shape.dim],
    ]
    groups = [group for group in groups if group] or [[(model.opset_import[0], "version")]]
    numbers = rng.choices(EXTREMES, k=rng.randint(1, 3))
    for number in numbers:
        owner, key = rng.choice(rng.choice(groups))
        if isinstance(key, str):
            setattr(owner, key, number)
        else:
            owner[key] = number
    return Case(f"{source.parent.name} with {numbers}", model.SerializeToString(), EITHER, opset=rng.choice(OPSETS))


def absurd_values() -> Iterator[Case]:
    yield Case("a plain model", adding(floats([4], bytes(16))), SOUND)
    yield Case("negative dims whose product fits the data", adding(floats([-2, -2], bytes(16))), FAULTY)
    yield Case("element count wraps to 0", adding(floats([2**32, 2**32], b""), "n"), FAULTY)
    yield Case("byte count wraps to 16", adding(floats([2**62 + 4], bytes(16)), "n"), FAULTY)
    yield Case("a terabyte promised, 16 bytes given", adding(floats([2**38], bytes(16)), "n"), FAULTY)
    for code in (-1, 2**31 - 1):
        yield Case(f"element type {code}", adding(TensorProto(name="w", data_type=code, raw_data=bytes(4))), FAULTY)

    ones, many = ",".join(["1"] * 100_000), ",".join(["x"] * 100_000)
    image, pair = "float[1,1,4,4]", "float[4,4]"
    graphs: list[tuple[str, Sequence[int], str, str, int, str]] = [
        ("Softmax axis INT64_MIN", FAULTY, pair, "", 2, f"y = Softmax<axis={LOWEST}>(x)"),
        ("Concat axis 2**32", FAULTY, pair, "", 2, f"y = Concat<axis={2**32}>(x, x)"),
        ("ReduceMean axes INT64_MIN", FAULTY, pair, "", 2, f"y = ReduceMean<axes=[{LOWEST}]>(x)"),
        ("Transpose perm INT64_MAX", FAULTY, pair, "", 2, f"y = Transpose<perm=[0,{HIGHEST}]>(x)"),
        ("Unsqueeze axes INT64_MIN", FAULTY, pair, f"int64[1] a = {{{LOWEST}}}", 3, "y = Unsqueeze(x, a)"),
        ("Conv stride 0", FAULTY, image, "", 4, "y = Conv<strides=[0,0]>(x, x)"),
        ("Conv group 0", FAULTY, image, "", 4, "y = Conv<group=0>(x, x)"),
        ("MaxPool stride 0", FAULTY, image, "", 4, "y = MaxPool<kernel_shape=[2,2], strides=[0,1]>(x)"),
        ("SpaceToDepth block 0", FAULTY, image, "", 4, "y = SpaceToDepth<blocksize=0>(x)"),
        ("DepthToSpace block 2**32", FAULTY, image, "", 4, f"y = DepthToSpace<blocksize={2**32}>(x)"),
        ("Slice step 0", FAULTY, pair, "int64[1] a = {0}, int64[1] b = {4}", 2, "y = Slice(x, a, b, a, a)"),
        ("Reshape count wraps to 16", FAULTY, pair, f"int64[2] s = {{{2**62 + 4},4}}", 2, "y = Reshape(x, s)"),
        ("Reshape -1 beside 0 elements", EITHER, "float[0,4]", "int64[2] s = {0,-1}", 2, "y = Reshape(x, s)"),
        ("Conv pads INT64_MAX", EITHER, image, "", 4, f"y = Conv<pads=[{HIGHEST},0,{HIGHEST},0]>(x, x)"),
        ("Flatten overflows", EITHER, f"float[{2**62},{2**62},8]", "", 2, "y = Flatten<axis=0>(x)"),
        ("MatMul cost overflows", EITHER, f"float[{2**31},{2**31}]", "", 2, "y = MatMul(x, x)"),
        ("input dim INT64_MIN", EITHER, f"float[{LOWEST},-1]", "", 2, "y = Flatten<axis=0>(x)"),
        ("Tile overflows", EITHER, pair, f"int64[2] r = {{{HIGHEST},{HIGHEST}}}", 2, "y = Tile(x, r)"),
        ("rank 100,000", EITHER, f"float[{ones}]", "", 2, "t = Transpose(x) y = Flatten(t)"),
        ("100,000 inputs", EITHER, pair, "", 2, f"y = Concat<axis=0>({many})"),
        ("a shape of 2**40 dims", EITHER, f"int64[{2**40}]", "", 2, "y = ConstantOfShape(x)"),
    ]
    for name, a, b, fold in (
        ("INT64_MIN / -1", LOWEST, -1, "v = Div(a, b)"),
        ("INT64_MIN % -1", LOWEST, -1, "v = Mod(a, b)"),
        ("division by 0", 4, 0, "v = Div(a, b)"),
        ("a Range of 2**62", 2**62, 1, "v = Range(b, a, b)"),
        ("a Range of step 0", 4, 0, "v = Range(b, a, b)"),
        ("an Expand to 2**40", 2**40, 1, "n = Unsqueeze(a, z) v = Expand(b, n)"),
    ):
        constants = f"int64 a = {{{a}}}, int64 b = {{{b}}}, int64[1] z = {{0}}, int64[1] flat = {{-1}}"
        body = f"{fold} s = Reshape(v, flat) y = Expand(x, s)"
        graphs.append((f"{name} in a shape", EITHER, pair, constants, 2, body))
    for name, statuses, x_type, constants, rank, body in graphs:
        initializers = f"<{constants}>" if constants else ""
        text = f"g ({x_type} x) => (float[{','.join('?' * rank)}] y) {initializers} {{ {body} }}"
        yield Case(name, encoded(text), statuses)
    cycle = encoded(f"g ({pair} x) => ({pair} y) {{ a = Add(x, y) y = Relu(a) }}")
    yield Case("a cycle", cycle, FAULTY, is_mendable=True)


def deep_and_explosive() -> Iterator[Case]:
    yield Case("If nested 16 deep", nested_ifs(16), SOUND)
    yield Case("If nested 10,000 deep", nested_ifs(DEPTH), EITHER)
    yield Case("a type nested 10,000 deep", nested_types(DEPTH), EITHER)
    yield Case("a function that calls another", calling(["b = local.f1(a)", "b = Relu(a)"]), SOUND)
    yield Case("a function that calls itself", calling(["b = local.f0(a)"]), FAULTY)
    yield Case("functions that call each other", calling(["b = local.f1(a)", "b = local.f0(a)"]), FAULTY)
    chain = [f"b = local.f{index + 1}(a)" for index in range(DEPTH)]
    yield Case("calls nested 10,000 deep", calling([*chain, "b = Relu(a)"]), EITHER)
    for name, width, levels, last in (
        ("2**60 calls", 2, 60, "b = Relu(a)"),
        ("100**8 calls, each on a new shape", 100, 8, "c = Constant<value_floats=[0.0]>() b = Concat<axis=0>(a, c)"),
    ):
        values = ["a", *(f"t{index}" for index in range(width - 1)), "b"]
        bodies = [" ".join(f"{y} = local.f{n + 1}({x})" for x, y in zip(values, values[1:])) for n in range(levels)]
        yield Case(name, calling([*bodies, last]), EITHER)

    start = "a = Shape<end=1>(x) b = Shape<start=1, end=2>(x) c = Shape<start=2>(x) ab = Add(a, b) s0 = Add(ab, c)"
    for name, step, steps in (
        ("a dimension squared 64 times", "{new} = Mul({old}, {old})", 64),
        ("a dimension that doubles its text 64 times", "{new}q = Div({old}, b) {new} = Add({new}q, {old})", 64),
        ("a dimension 10,000 divisions deep", "{new}p = Add({old}, c) {new} = Div({new}p, b)", DEPTH),
        ("a shape doubled 60 times", "{new} = Concat<axis=0>({old}, {old})", 60),
    ):
        body = " ".join(step.format(old=f"s{index}", new=f"s{index + 1}") for index in range(steps))
        text = f"g (float[p,q,r] x) => (float[?] y) {{ {start} {body} y = ConstantOfShape(s{steps}) }}"
        yield Case(name, encoded(text), EITHER)
    body = "b (int64 i, bool go, float[?] v) => (bool on, float[?] w) { on = Identity(go) w = Concat<axis=0>(v, v) }"
    loop = f'g (float[1] x) => (float[?] y) <int64 n = {{{HIGHEST}}}> {{ y = Loop<body = {body}>(n, "", x) }}'
    yield Case("a Loop that grows for ever", encoded(loop), EITHER)
    pieces = (onnx.ModelProto(graph={"value_info": [{"name": f"v{index}"}]}) for index in range(200_000))
    data = adding(floats([4], bytes(16))) + b"".join(piece.SerializeToString() for piece in pieces)
    yield Case("a graph in 200,000 pieces", data, EITHER)


def asking(body: str, constants: str, element: str = "float", functions: str = "") -> bytes:
    """A model that joins the value `c`, which depends on no input, to its input."""
    join = "f = Reshape(c, flat) y = Concat<axis=0>(x, f)"
    constants = f"int64[1] flat = {{-1}}, {constants}"
    return encoded(f"g ({element}[n] x, bool p) => ({element}[?] y) <{constants}> {{ {body} {join} }} {functions}")


def huge_constants() -> Iterator[Case]:
    """Small, sound models whose constants would take minutes to compute, or gigabytes to store."""

    def sizes(name: str, *dims: int) -> str:
        return f"int64[{len(dims)}] {name} = {{{','.join(map(str, dims))}}}"

    def chain(step: str, steps: int) -> str:
        return " ".join(step.format(old=f"c{n}", new=f"c{n + 1}") for n in range(steps)) + f" c = Identity(c{steps})"

    def each(node: str, count: int) -> str:
        nodes = " ".join(f"c{n} = {node.replace('#', str(n))}" for n in range(count))
        return f"{nodes} c = Concat<axis=0>({','.join(f'c{n}' for n in range(count))})"

    ones, one = "ConstantOfShape<value = float[1] {1}>", "float[1,1,1,1] k = {2}"
    numbered = "ConstantOfShape<value = float[1] {#}>(s)"
    rows: list[tuple[str, str, str]] = []
    for side in (1 << 12, 1 << 20):
        s, ends = sizes("s", 1, 1, side, side), f"float a = {{0}}, float b = {{{side * side}}}, float d = {{1}}"
        blown_up = [
            ("ConstantOfShape", f"c = {ones}(s)", s),
            ("Expand", "c = Expand(k, s)", f"{one}, {s}"),
            ("Tile", "c = Tile(k, s)", f"{one}, {s}"),
            ("Range", "c = Range(a, b, d)", ends),
            ("Pad", "c = Pad(k, s)", f"{one}, {sizes('s', *[0] * 6, side, side)}"),
            ("OneHot", "c = OneHot(k, b, v)", f"{one}, {ends}, float[2] v = {{0, 1}}"),
            ("Resize", 'c = Resize(k, "", "", s)', f"{one}, {s}"),
            ("EyeLike", f"m = {ones}(s) c = EyeLike(m)", sizes("s", side, side)),
            ("a sum", f"m = {ones}(s) c = ReduceSum(m)", s),
            ("MatMul", f"m = {ones}(s) c = MatMul(m, m)", s),
            ("Einsum", f'm = {ones}(s) c = Einsum<equation = "abij,abjk->ik">(m, m)', s),
            ("Conv", f"m = {ones}(s) c = Conv<pads = [64,64,64,64]>(m, m)", s),
        ]
        rows += [(f"{name}, of side {side}", body, constants) for name, body, constants in blown_up]
    indices = "i = ConstantOfShape<value = int64[1] {0}>"
    outer, square, deep = sizes("s", 2048, 1), sizes("s", 64, 64), sizes("s", *[1] * 53, *[2] * 11)
    rows += [
        ("an outer product", f"m = {ones}(s) t = Transpose(m) c = MatMul(m, t)", outer),
        ("a broadcast", f"m = {ones}(s) t = Transpose(m) c = Add(m, t)", outer),
        ("a sum of no elements", f"m = {ones}(s) c = ReduceMean<axes = [0]>(m)", sizes("s", 0, 1 << 40)),
        ("Concat doubled 40 times", f"c0 = {ones}(s) " + chain("{new} = Concat<axis=0>({old}, {old})", 40), square),
        ("Gather of Gather", f"c0 = {ones}(s) {indices}(s) " + chain("{new} = Gather({old}, i)", 5), square),
        ("300 products", f"c0 = {ones}(s) " + chain("{new} = MatMul({old}, {old})", 300), square),
        ("at rank 64", f"c0 = {ones}(s) {indices}(s) " + chain("{new} = GatherElements({old}, i)", 25), deep),
        ("500 of 16 KiB", each(numbered, 500), square),
        ("500 of 4 MiB", each(numbered, 500), sizes("s", 1 << 20)),
        (
            "100 views of 4 MiB",
            "m = Expand(k, s) " + each("Slice(m, from#, s)", 100),
            ", ".join(["float k = {1}", sizes("s", 1 << 20), *(sizes(f"from{n}", n) for n in range(100))]),
        ),
    ]
    models = {name: asking(body, constants) for name, body, constants in rows}

    huge, head = sizes("s", 1 << 40), '<domain: "local", opset_import: ["": 17, "local": 1]>'
    branch = f"g () => (float[?] r) {{ r = {ones}(s) }}"
    body = f"g (int64 i, bool go) => (bool on, float[?] r) {{ on = Identity(go) r = {ones}(s) }}"
    models["in branches"] = asking(f"c = If<then_branch = {branch}, else_branch = {branch}>(p)", huge)
    models["in a loop"] = asking(f"c = Loop<body = {body}>(t, p)", f"{huge}, int64 t = {{2}}")
    function = f"{head} f (s) => (r) {{ r = {ones}(s) }}"
    models["in a function"] = asking("c = local.f(s)", huge, functions=function)
    functions = "".join(f"{head} f{n} (s) => (r) {{ r = {numbered.replace('#', str(n))} }}" for n in range(200))
    models["16 KiB in each of 200 functions"] = asking(each("local.f#(s)", 200), square, functions=functions)

    words = f'string[1] w = {{"{"w" * 20_000}"}}'
    models["a string, tiled"] = asking("c = Tile(w, s)", f"{words}, {sizes('s', 1 << 20)}", "string")
    views = " ".join(f"v{n + 1} = Unsqueeze(v{n}, z)" for n in range(60))
    body = f"v0 = Identity(w) at = Shape(x) {views} {each('Reshape(v#, at)', 60)}"
    models["a string in 60 shapes"] = asking(body, f"{words}, {sizes('z', 0)}", "string")
    for name, data in models.items():
        yield Case(name, data, SOUND, is_cheap=True)


def external_data(outside: Path) -> Iterator[Case]:
    """`outside` is a file of 16 bytes in a folder beside the model's."""

    def furnish(folder: Path) -> None:
        (folder / "sub").mkdir()
        for name in ("w.bin", "w..bin", "sub/w.bin"):
            (folder / name).write_bytes(bytes(16))
        (folder / "file_link").symlink_to(outside)
        (folder / "folder_link").symlink_to(outside.parent)
        (folder / "loop").symlink_to("loop")
        os.mkfifo(folder / "fifo")

    climb = f"../{outside.parent.name}/{outside.name}"
    unopenable = (*FAULTY, *UNUSABLE)
    rows: list[tuple[str, Sequence[int], dict[str, object]]] = [
        ("beside the model", SOUND, {"location": "w.bin", "offset": 0, "length": 16}),
        ("in a subfolder", SOUND, {"location": "sub/w.bin"}),
        ("two dots within a name", EITHER, {"location": "w..bin"}),
        ("an absolute path", FAULTY, {"location": outside}),
        ("a path that climbs", FAULTY, {"location": climb}),
        ("a path that descends, then climbs", FAULTY, {"location": f"sub/../{climb}"}),
        ("a link to a file outside", FAULTY, {"location": "file_link"}),
        ("a link to a folder outside", FAULTY, {"location": f"folder_link/{outside.name}"}),
        ("a NUL in the path", FAULTY, {"location": "w.bin\0.other"}),
        ("no location", FAULTY, {"offset": 0}),
        ("a link to itself", unopenable, {"location": "loop"}),
        ("a FIFO", unopenable, {"location": "fifo"}),
        ("a folder", unopenable, {"location": "sub"}),
        ("a missing file", unopenable, {"location": "absent.bin"}),
        ("a path of 100,000 bytes", unopenable, {"location": "w" * 100_000}),
        ("a length past the end", FAULTY, {"location": "w.bin", "length": 17}),
        ("a length short of the tensor", FAULTY, {"location": "w.bin", "length": 12}),
    ]
    for offset in (1, 2**32, HIGHEST, 2**64 - 16, 2**64, -16, "zero"):
        rows.append((f"offset {offset}", FAULTY, {"location": "w.bin", "offset": offset, "length": 16}))
    for name, statuses, entries in rows:
        weight = TensorProto(name="w", data_type=TensorProto.FLOAT, dims=[4], data_location=TensorProto.EXTERNAL)
        for key, value in entries.items():
            weight.external_data.add(key=key, value=str(value))
        yield Case(name, adding(weight), statuses, prepare=furnish)


def odd_names() -> Iterator[Case]:
    def named(odd: bytes, op_type: str, operand: str) -> bytes:
        """A model with `odd` in every string; an operator or operand of "odd" is one that is not defined."""
        slot = f"<{'@' * len(odd)}{MARK}"
        x, y = (helper.make_tensor_value_info(f"{slot}{n}", TensorProto.FLOAT, [f"{slot}n"]) for n in "xy")
        node = helper.make_node(op_type.replace("odd", slot), [slot + operand], [y.name], slot, doc_string=slot)
        graph = helper.make_graph([node], slot, [x], [y])
        model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)], producer_name=slot)
        return model.SerializeToString().replace(slot.encode(), b"<" + odd + MARK.encode())

    for name, statuses, odd in (
        ("letters of other scripts", SOUND, "é層😀".encode()),
        ("quotes and backslashes", SOUND, b"\"'\\"),
        ("printf directives", SOUND, b"%s%s%n%999999d"),
        ("a megabyte", EITHER, b"n" * 2**20),
        ("a line break", EITHER, b"\n"),
        ("a tab", EITHER, b"\t"),
        ("return, backspace, bell, delete", EITHER, b"\r\x08\x07\x7f"),
        ("terminal escapes", EITHER, b"\x1b[31m\x1b]0;title\x07"),
        ("an 8-bit escape", EITHER, "\x9b31m".encode()),
        ("a NUL", EITHER, b"\0"),
        ("Latin-1", EITHER, b"caf\xe9\xff"),
        ("a surrogate and an overlong form", EITHER, b"\xed\xa0\x80\xc0\xaf"),
        ("an unfinished character", EITHER, b"\xf0\x9f\x98"),
    ):
        yield Case(name, named(odd, "Relu", "x"), statuses)
        yield Case(f"{name}, in an unknown operator", named(odd, "odd", "x"), FAULTY)
        yield Case(f"{name}, in an undefined input", named(odd, "Relu", "odd"), FAULTY)
    yield Case("an odd file name", named(b"", "odd", "x"), FAULTY, path=os.fsdecode(b"\x1b[31m\xff.onnx"))


def wrong_files() -> Iterator[Case]:
    def archive(*names: str) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as file:
            for name in names:
                file.writestr(zipfile.ZipInfo(name), b"\x80\x02}q\x00.")
        return buffer.getvalue()

    model = adding(floats([1024], bytes(4096)), 1024)
    header = json.dumps({"w": {"dtype": "F32", "shape": [4], "data_offsets": [0, 16]}}).encode().ljust(64)
    files = {
        "empty": b"",
        "lfs": f"version https://git-lfs.github.com/spec/v1\noid sha256:{'5e' * 32}\nsize 102400\n".encode(),
        "html": b"\n<!DOCTYPE html>\n<html><head><title>Sign in</title></head><body></body></html>\n",
        "zip": archive("net.onnx"),
        "checkpoint": archive("net/data.pkl", "net/byteorder", "net/data/0", "net/version"),
        "safetensors": struct.pack("<Q", len(header)) + header + bytes(16),
        "gzip": gzip.compress(model, mtime=0),
        "ort": struct.pack("<I4s", 20, b"ORTM") + bytes(120),
        "truncated": model[: len(model) // 2],
    }
    for cause, data in files.items():
        yield Case(cause, data, FAULTY, cause=cause)
    yield Case("zeros", bytes(4096), FAULTY)
    yield Case("a tensor", floats([4], bytes(16)).SerializeToString(), FAULTY)
    yield Case("a missing file", None, UNUSABLE)
    yield Case("a folder", None, (*FAULTY, *UNUSABLE), prepare=lambda folder: (folder / "model.onnx").mkdir())


def output_safety() -> Iterator[Case]:
    def earlier_output(folder: Path) -> None:
        (folder / "out.onnx").write_bytes(b"an earlier output")

    def link_to_input(folder: Path) -> None:
        (folder / "out.onnx").symlink_to("model.onnx")

    weights = random.Random(0).randbytes(4 << 20)
    model, half = adding(floats([1 << 20], weights), 1 << 20), len(weights) // 2
    done_or_refused = (*SOUND, *UNUSABLE)
    rows: list[tuple[str, Sequence[int], dict[str, Any]]] = [
        ("over an earlier output", SOUND, {"prepare": earlier_output}),
        ("into a missing folder", UNUSABLE, {"output": "absent/out.onnx"}),
        ("below a file", UNUSABLE, {"output": "model.onnx/out.onnx"}),
        ("onto a folder", UNUSABLE, {"prepare": lambda folder: (folder / "out.onnx").mkdir()}),
        ("a size limit", UNUSABLE, {"file_bytes": half}),
        ("a size limit, over an earlier output", UNUSABLE, {"file_bytes": half, "prepare": earlier_output}),
        ("a size limit, onto the input", UNUSABLE, {"file_bytes": half, "output": "model.onnx"}),
        ("onto the input", done_or_refused, {"output": "model.onnx"}),
        ("onto the input, spelled otherwise", done_or_refused, {"output": "./model.onnx"}),
        ("onto a link to the input", done_or_refused, {"prepare": link_to_input}),
    ]
    if os.geteuid() != 0:
        locked = {"output": "locked/out.onnx", "prepare": lambda folder: (folder / "locked").mkdir(0o500)}
        rows.append(("into a read-only folder", UNUSABLE, locked))
    for name, statuses, settings in rows:
        yield Case(name, model, statuses, commands=WRITERS, **settings)
    yield Case("a bad model, over an earlier output", model[:half], FAULTY, prepare=earlier_output, commands=WRITERS)
    yield Case("a report into a missing folder", model, UNUSABLE, options=("--report", "absent/r"), commands=["check"])


def all_cases(seed: int, count: int, outside: Path) -> Iterator[tuple[str, Case]]:
    families = {
        "wrong file": wrong_files(),
        "output": output_safety(),
        "external data": external_data(outside),
        "name": odd_names(),
        "absurd": absurd_values(),
        "deep": deep_and_explosive(),
        "huge constant": huge_constants(),
    }
    for family, cases in families.items():
        yield from ((family, case) for case in cases)
    sources = [folder / "model.onnx" for folder in conformance_cases()]
    for damage in (truncated, flipped, extreme):
        rng = random.Random(f"{seed} {damage.__name__}")
        yield from ((damage.__name__, damage(rng, rng.choice(sources))) for _ in range(count))
