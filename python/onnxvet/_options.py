"""The keywords of each function, and how they become the command's options."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, Protocol, TypedDict, Union

FilePath = Union[str, os.PathLike[str]]
Names = Union[str, Iterable[str]]
Paths = Union[FilePath, Iterable[FilePath]]


class Array(Protocol):
    def __array__(self) -> Any: ...


class CommonOptions(TypedDict, total=False):
    dim: Mapping[str, int] | None
    dims: Mapping[str, int] | None
    ops: Paths | None
    select: Names | None
    ignore: Names | None
    strict: bool
    quiet: bool
    all: bool
    config: FilePath | None
    no_config: bool
    format: str | None
    report: FilePath | None
    color: Literal["auto", "always", "never"] | None


class TargetOptions(CommonOptions, total=False):
    target: Paths | None
    targets: Paths | None


class RunOptions(TargetOptions, total=False):
    input: Mapping[str, FilePath | Array] | None
    tolerance: float | str | None
    seed: int | None
    timeout: int | None
    runtime: FilePath | None


class CheckOptions(TargetOptions, total=False):
    weights: bool
    baseline: FilePath | None
    annotate: FilePath | None
    shapes: bool


class InspectOptions(TargetOptions, total=False):
    values: bool
    node: str | None
    context: int | None


class ConvertOptions(RunOptions, total=False):
    fix: bool
    inputs: Names | None
    outputs: Names | None
    shape: Mapping[str, Iterable[int | str | None]] | None
    opset: int | Mapping[str, int] | None
    ir_version: int | None
    simplify: bool
    skip: Names | None
    precision: Literal["float16", "float32"] | None
    convert_io: bool
    keep_precision: Names | None
    standard: bool
    inline_functions: bool
    refresh_shapes: bool
    strip_metadata: bool
    drop_unused_imports: bool
    external_data: bool
    embed_data: bool
    verify: bool


class AnnotateOptions(CommonOptions, total=False):
    python: FilePath | None
    shapes: bool


class CompareOptions(RunOptions, total=False):
    max_growth: float | str | None
    run: bool


# The names that onnxvet.json has for two options.
PLURALS = {"targets": "target", "dims": "dim"}


def path_argument(path: FilePath) -> str:
    """In Python, "-" is a file like any other, and not a standard stream."""
    name = os.fsdecode(path)
    return "./-" if name == "-" else name


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes))


def _word(value: Any) -> str:
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsdecode(value)
    if _is_list(value):
        return ",".join("?" if item is None else _word(item) for item in value)
    return str(value)


def _saved(array: Array, path: Path) -> Path:
    import numpy  # The caller has it, having made an array.

    numpy.save(path, array, allow_pickle=False)
    return path


def flags(options: Mapping[str, Any], scratch: Path) -> Iterator[str]:
    """The options as the command takes them. Arrays to run on are saved in `scratch`."""
    for keyword, value in options.items():
        flag = "--" + PLURALS.get(keyword, keyword).replace("_", "-")
        if value is None or value is False:
            continue
        if value is True:
            yield flag
        elif isinstance(value, Mapping):
            for index, (name, item) in enumerate(value.items()):
                is_array = keyword == "input" and not isinstance(item, (str, os.PathLike))
                yield f"{flag}={name}={_word(_saved(item, scratch / f'input{index}.npy') if is_array else item)}"
        else:
            yield from (f"{flag}={_word(item)}" for item in (value if _is_list(value) else [value]))
