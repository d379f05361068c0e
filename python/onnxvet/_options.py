"""The keywords of each function. Their types also tell how they become flags."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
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
