"""Where the program and ONNX Runtime are."""

from __future__ import annotations

import importlib.util
import os
import sysconfig
from pathlib import Path

from onnxvet._report import Error

RUNTIME_VARIABLE = "ONNXVET_RUNTIME"


def program() -> Path:
    """The program that was installed with this package. One on the PATH could be of another release."""
    # The package is in PREFIX/lib/python3.N/site-packages, or directly in the folder of `pip install --target`.
    above = Path(__file__).parents
    for folder in (above[1] / "bin", above[1].parent.parent.parent / "bin", Path(sysconfig.get_path("scripts"))):
        if (folder / "onnxvet").is_file():
            return folder / "onnxvet"
    raise Error(f"the program that belongs to {above[0]} is missing; install onnxvet again with pip")


def environment() -> dict[str, str]:
    """The variables for the program, which name the runtime that `import onnxruntime` would load."""
    variables = dict(os.environ)
    package = importlib.util.find_spec("onnxruntime")
    if package and package.origin and not variables.get(RUNTIME_VARIABLE):
        for library in Path(package.origin).parent.glob("capi/libonnxruntime.so*"):
            variables[RUNTIME_VARIABLE] = str(library)
    return variables
