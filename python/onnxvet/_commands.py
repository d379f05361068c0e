"""A function for each command that reads a model."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, overload

from onnxvet._flags import path_argument
from onnxvet._options import AnnotateOptions, CheckOptions, CompareOptions, ConvertOptions, FilePath, InspectOptions
from onnxvet._report import ModelWarning, Refused, Report
from onnxvet._run import AnyMessage, Buffer, Model, is_path, run

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _rewrite(command: str, model: Any, output: FilePath | None, options: Mapping[str, Any], known: type) -> Any:
    returns_model = output is None and not is_path(model)
    if output is None and is_path(model) and not options.get("python"):
        raise TypeError(f"{command}() needs output=, the file to write, when the model is a path")
    destination = "-" if returns_model else None if output is None else path_argument(output)
    report, written = run(command, [model], options, known, destination)
    if not report.ok:
        raise Refused(report)
    if not returns_model:
        return report
    # The caller gets no report, and must still learn that, say, verifying reached only a part of the model.
    for finding in report.warnings:
        warnings.warn(f"{finding.message} [{finding.rule}]", ModelWarning, stacklevel=3)
    return type(model).FromString(written) if hasattr(model, "SerializeToString") else written


def check(model: Model, *more: FilePath, **options: Unpack[CheckOptions]) -> Report:
    """Find every fault in models, or in folders of them. A faulty model gives a report that is not `ok`."""
    if not all(map(is_path, more)):
        raise TypeError("check() takes one model in memory at most, before any paths")
    return run("check", [model, *more], options, CheckOptions)[0]


def inspect(model: Model, **options: Unpack[InspectOptions]) -> Report:
    """Tell a model's shapes, legal sizes, cost and memory. They are in the report's `models[0]`."""
    return run("inspect", [model], options, InspectOptions)[0]


def compare(old: Model, new: Model, **options: Unpack[CompareOptions]) -> Report:
    """Tell what changed. The report is not `ok` if a caller of `old` would break or, with `run`, if outputs differ."""
    return run("compare", [old, new], options, CompareOptions)[0]


# Without protobuf's stubs a ModelProto fits every type, so its overload comes first.
@overload
def convert(model: AnyMessage, output: None = None, **options: Unpack[ConvertOptions]) -> AnyMessage: ...
@overload
def convert(model: Buffer, output: None = None, **options: Unpack[ConvertOptions]) -> bytes: ...
@overload
def convert(model: Model, output: FilePath, **options: Unpack[ConvertOptions]) -> Report: ...
def convert(model: Model, output: FilePath | None = None, **options: Unpack[ConvertOptions]) -> Any:
    """Repair, cut, reshape, simplify or convert a model, or raise `Refused`.

    Bytes give bytes, and a ModelProto gives a new ModelProto. With `output`, which a path needs, the model goes to that
    file and the report is returned.
    """
    return _rewrite("convert", model, output, options, ConvertOptions)


@overload
def annotate(model: AnyMessage, output: None = None, **options: Unpack[AnnotateOptions]) -> AnyMessage: ...
@overload
def annotate(model: Buffer, output: None = None, **options: Unpack[AnnotateOptions]) -> bytes: ...
@overload
def annotate(model: FilePath, output: None = None, **options: Unpack[AnnotateOptions]) -> Report: ...
@overload
def annotate(model: Model, output: FilePath, **options: Unpack[AnnotateOptions]) -> Report: ...
def annotate(model: Model, output: FilePath | None = None, **options: Unpack[AnnotateOptions]) -> Any:
    """Add each node's PyTorch equivalent to a model, or raise `Refused`. `python` also writes a torch.nn.Module.

    The result is as that of `convert`. A path needs `output` or `python`.
    """
    return _rewrite("annotate", model, output, options, AnnotateOptions)
