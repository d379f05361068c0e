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

from onnxvet._flags import flags, path_argument
from onnxvet._options import FilePath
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
    if isinstance(model, Report):
        raise TypeError("a report is no model; with output=, the new model is in that file")
    return isinstance(model, (str, os.PathLike))


def _stored(model: Any, path: Path) -> Path:
    if not isinstance(model, (bytes, bytearray, memoryview)) and not hasattr(model, "SerializeToString"):
        hint = "; pass its model_proto" if hasattr(type(model), "model_proto") else ""
        raise TypeError(f"a model is a path, bytes or an onnx.ModelProto, not {type(model).__name__}{hint}")
    path.write_bytes(model.SerializeToString() if hasattr(model, "SerializeToString") else model)
    return path


def _operands(models: Sequence[Any], scratch: Path) -> tuple[list[str], FilePath]:
    """The models' names, and the file for standard input. That is the last model in memory, if there is one."""
    names = [path_argument(model) if is_path(model) else "-" for model in models]
    if names == ["-", "-"]:
        names[0] = str(_stored(models[0], scratch / "old.onnx"))
    return names, _stored(models[names.index("-")], scratch / "model.onnx") if "-" in names else os.devnull


def run(
    command: str, models: Sequence[Model], options: Mapping[str, Any], known: type, output: str | None = None
) -> tuple[Report, bytes]:
    """The report, and the new model if `output` is "-". `known` is the TypedDict of the options."""
    with tempfile.TemporaryDirectory(prefix="onnxvet-") as folder:
        scratch = Path(folder)
        report_path = options.get("report") or scratch / "report.json"
        # A configuration file may name another format, but not against a flag.
        settled = {**options, "format": options.get("format") or "text", "report": report_path}
        arguments = [str(program()), command, *flags(settled, known, scratch)]
        names, given = _operands(models, scratch)
        arguments += [*([] if output is None else [f"--output={output}"]), "--", *names]
        variables = environment() if options.get("verify") or options.get("run") else None
        # A large model passes through files ten times as fast as through pipes.
        with open(given, "rb") as source, open(scratch / "out", "wb") as sink:
            done = subprocess.run(arguments, stdin=source, stdout=sink, stderr=subprocess.PIPE, env=variables)
        out = (scratch / "out").read_bytes()
        model, printed = (out, done.stderr) if output == "-" else (b"", out)
        if done.returncode < 0:
            raise Error(f"onnxvet {command} was ended by a signal: {signal.strsignal(-done.returncode)}")
        if done.returncode not in (EXIT_SOUND, EXIT_FAULTY):
            raise Error((done.stderr or printed).decode().strip())
        report = Report(printed.decode().rstrip("\n"))
        report.data = json.loads(Path(report_path).read_bytes())
        return report, model
