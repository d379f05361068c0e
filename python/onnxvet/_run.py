"""One run of the program."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar, Union

from onnxvet._options import FilePath, flags, path_argument
from onnxvet._program import environment, program
from onnxvet._report import Error, Report

EXIT_SOUND, EXIT_FAULTY = 0, 1


class Message(Protocol):
    """An `onnx.ModelProto`, known by its methods so that onnx need not be installed."""

    def SerializeToString(self) -> bytes: ...
    def ParseFromString(self, serialized: bytes, /) -> object: ...


AnyMessage = TypeVar("AnyMessage", bound=Message)
Buffer = Union[bytes, bytearray, memoryview]
Model = Union[FilePath, Buffer, Message]


def is_path(model: object) -> bool:
    return isinstance(model, (str, os.PathLike))


def _serialized(model: Any) -> bytes:
    if isinstance(model, (bytes, bytearray, memoryview)):
        return bytes(model)
    if not hasattr(model, "SerializeToString"):
        raise TypeError(f"a model is a path, bytes or an onnx.ModelProto, not {type(model).__name__}")
    return bytes(model.SerializeToString())


def _operands(models: Sequence[Any], scratch: Path) -> tuple[list[str], bytes]:
    """The models' names, and the standard input. That holds the last model in memory, and files hold the others."""
    in_memory = [index for index, model in enumerate(models) if not is_path(model)]
    names = [path_argument(model) if is_path(model) else "-" for model in models]
    for index in in_memory[:-1]:
        names[index] = str(scratch / f"model{index + 1}.onnx")
        Path(names[index]).write_bytes(_serialized(models[index]))
    return names, _serialized(models[in_memory[-1]]) if in_memory else b""


def run(command: str, models: Sequence[Model], options: Mapping[str, Any]) -> tuple[Report, bytes]:
    """The report, and the model that `output="-"` gives."""
    with tempfile.TemporaryDirectory(prefix="onnxvet-") as folder:
        scratch = Path(folder)
        names, given = _operands(models, scratch)
        report_path = path_argument(options.get("report") or scratch / "report.json")
        # A configuration file may name another format, but not against a flag.
        settled = {**options, "format": options.get("format") or "text", "report": report_path}
        arguments = [str(program()), command, *flags(settled, scratch), "--", *names]
        done = subprocess.run(arguments, input=given, capture_output=True, env=environment(), check=False)
        model, printed = (done.stdout, done.stderr) if options.get("output") == "-" else (b"", done.stdout)
        if done.returncode < 0:
            raise Error(f"onnxvet {command} was ended by a signal: {signal.strsignal(-done.returncode)}")
        if done.returncode not in (EXIT_SOUND, EXIT_FAULTY):
            raise Error((done.stderr or printed).decode().strip())
        report = Report(printed.decode().rstrip("\n"))
        report.data = json.loads(Path(report_path).read_bytes())
        return report, model
