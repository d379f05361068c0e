"""Validate, repair, simplify, convert and compare ONNX models.

Each function runs the command of its name, on a path, on bytes or on an `onnx.ModelProto`. Its keywords are the
command's options: `opset=13` is `--opset 13`, and `simplify=True` is `--simplify`.
"""

import importlib.metadata

from onnxvet._commands import annotate, check, compare, convert, inspect
from onnxvet._report import Error, Finding, Location, ModelWarning, Refused, Report
from onnxvet._run import Model

__version__ = importlib.metadata.version("onnxvet")
__all__ = ["Error", "Finding", "Location", "Model", "ModelWarning", "Refused", "Report"]
__all__ += ["annotate", "check", "compare", "convert", "inspect"]
