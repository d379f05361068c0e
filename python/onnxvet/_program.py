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
    packages = Path(__file__).parents[1]
    # They are in PREFIX/lib/python3.N/site-packages, or directly in the folder of `pip install --target`.
    prefix = packages.parent.parent.parent if packages.name.endswith("-packages") else packages
    for folder in (packages / "bin", prefix / "bin", Path(sysconfig.get_path("scripts"))):
        if os.access(folder / "onnxvet", os.X_OK):
            return folder / "onnxvet"
    raise Error(f"{prefix}/bin lacks the program; install onnxvet again, with pip's --upgrade and --force-reinstall")


def environment() -> dict[str, str]:
    """The variables for the program, which name the runtime that `import onnxruntime` would load."""
    variables = dict(os.environ)
    package = importlib.util.find_spec("onnxruntime")
    if package and package.origin and not variables.get(RUNTIME_VARIABLE):
        for library in Path(package.origin).parent.glob("capi/libonnxruntime.so*"):
            variables[RUNTIME_VARIABLE] = str(library)
    return variables
