"""Validate, repair, simplify, convert and compare ONNX models.

Each function runs the command of its name, on a path, on bytes or on an `onnx.ModelProto`. Its keywords are the
command's options: `opset=13` is `--opset 13`, and `simplify=True` is `--simplify`.
"""

from onnxvet._commands import annotate, check, compare, convert, inspect
from onnxvet._report import Error, Finding, Location, Refused, Report

__all__ = ["Error", "Finding", "Location", "Refused", "Report", "annotate", "check", "compare", "convert", "inspect"]
