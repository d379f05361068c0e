"""Write onnx.proto from the descriptor in the installed onnx package: its fields, and nothing else."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import onnx
from google.protobuf import descriptor_pb2 as pb
from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field


def indented(lines: Iterator[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)


def field_line(field: Field) -> str:
    kind = field.type_name.removeprefix(".onnx.") or Field.Type.Name(field.type).removeprefix("TYPE_").lower()
    label = "" if field.HasField("oneof_index") else Field.Label.Name(field.label).removeprefix("LABEL_").lower() + " "
    return f"{label}{kind} {field.name} = {field.number}{' [packed = true]' if field.options.packed else ''};"


def enum_lines(enum: pb.EnumDescriptorProto) -> Iterator[str]:
    yield f"enum {enum.name} {{"
    yield from (f"  {value.name} = {value.number};" for value in enum.value)
    yield "}"


def message_lines(message: pb.DescriptorProto) -> Iterator[str]:
    yield f"message {message.name} {{"
    for enum in message.enum_type:
        yield from indented(enum_lines(enum))
    for nested in message.nested_type:
        yield from indented(message_lines(nested))
    for index, oneof in enumerate(message.oneof_decl):
        members = [f for f in message.field if f.HasField("oneof_index") and f.oneof_index == index]
        yield f"  oneof {oneof.name} {{"
        yield from (f"    {field_line(field)}" for field in members)
        yield "  }"
    yield from (f"  {field_line(field)}" for field in message.field if not field.HasField("oneof_index"))
    yield "}"


def main() -> None:
    file = pb.FileDescriptorProto.FromString(onnx.ModelProto.DESCRIPTOR.file.serialized_pb)
    lines = [
        f"// The fields of ONNX {onnx.__version__} (https://onnx.ai, Apache-2.0). Written by derive_proto.py.",
        'syntax = "proto2";',
        "package onnx;",
    ]
    for message in file.message_type:
        lines += ["", *message_lines(message)]
    Path(__file__).with_name("onnx.proto").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
