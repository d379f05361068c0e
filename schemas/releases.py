"""Ask any built-in release of ONNX Runtime (CPU) whether models load and run. It is installed on first use.

    for outcome in outcomes("1.20", [model, Path("other.onnx")], [{"x": array}, None]):
        print(outcome.stage, outcome.reason, outcome.outputs)

The libraries are Microsoft's own builds, from the npm package onnxruntime-node.
"""

from __future__ import annotations

import functools
import hashlib
import itertools
import json
import os
import pickle
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, Literal, TypeAlias, cast

import numpy as np
import onnx
from onnx import numpy_helper
from probe_models import header_probe
from release_worker import Tensor

HERE = Path(__file__).parent
ENVIRONMENT = os.environ | {"ORT_DISABLE_TELEMETRY": "1"}
CACHE = Path(os.environ.get("ONNXVET_CACHE", Path.home() / ".cache" / "onnxvet"))
# Each release, oldest first, with the build that stands for it.
BUILDS = {
    "1.15": "1.15.1", "1.16": "1.16.3", "1.17": "1.17.0", "1.18": "1.18.0", "1.19": "1.19.2", "1.20": "1.20.1",
    "1.21": "1.21.1", "1.22": "1.22.0", "1.23": "1.23.2", "1.24": "1.24.2", "1.25": "1.25.1", "1.26": "1.26.0",
    "1.27": "1.27.0", "1.29": "1.29.0", "1.30": "1.30.0", "1.31": "1.31.1",
}  # fmt: skip

# Only one that is given by its path can have external data.
Model: TypeAlias = onnx.ModelProto | Path
Feeds = Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Outcome:
    # What failed; "" if nothing did. A runtime that hangs counts as crashed.
    stage: Literal["", "load", "run", "crash"]
    reason: str = ""
    # In the graph's order, with None for what is no tensor.
    outputs: list[np.ndarray | None] = field(default_factory=list)


def library(release: str) -> Path:
    path = CACHE / "libraries" / f"libonnxruntime-{BUILDS[release]}.so"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            command = ["npm", "pack", "--silent", "--ignore-scripts", f"onnxruntime-node@{BUILDS[release]}"]
            subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
            staged = Path(folder) / path.name
            with tarfile.open(next(Path(folder).glob("*.tgz"))) as package, staged.open("wb") as copy:
                member = next(m for m in package if m.isfile() and "/linux/x64/libonnxruntime.so" in m.name)
                shutil.copyfileobj(cast(IO[bytes], package.extractfile(member)), copy)
            staged.rename(path)
    return path


@functools.cache
def tables(release: str) -> dict[str, list[dict[str, Any]]]:
    """Its "schemas" and its "kernels", as release_tables.py reads them."""
    command = [sys.executable, "-S", str(HERE / "release_tables.py"), str(library(release))]
    # glibc then overwrites what is freed, so that only living objects are found.
    environment = ENVIRONMENT | {"MALLOC_PERTURB_": "165"}
    model = header_probe(8, "", 13).SerializeToString()
    return dict(json.loads(subprocess.check_output(command, input=model, env=environment)))


def to_tensor(array: np.ndarray) -> Tensor:
    tensor = numpy_helper.from_array(np.asarray(array))
    data = list(tensor.string_data) if tensor.data_type == tensor.STRING else tensor.raw_data
    return tensor.data_type, list(tensor.dims), data


def to_array(tensor: Tensor) -> np.ndarray:
    element, shape, data = tensor
    stored: dict[str, Any] = {"string_data" if element == onnx.TensorProto.STRING else "raw_data": data}
    return numpy_helper.to_array(onnx.TensorProto(data_type=element, dims=shape, **stored))


class Runner:
    """One release in a process of its own, which is started again after a model kills it."""

    def __init__(self, release: str) -> None:
        self.command = [
            sys.executable,
            "-IS",
            str(HERE / "release_worker.py"),
            str(library(release)),
        ]
        self.process: Any = None

    def outcome(self, model: Model, feeds: Feeds | None = None, optimize: bool = False) -> Outcome:
        """Without feeds, the model is only loaded."""
        if not self.process:
            pipe = subprocess.PIPE
            self.process = subprocess.Popen(
                self.command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=ENVIRONMENT
            )
        source = str(model) if isinstance(model, Path) else model.SerializeToString()
        tensors = None if feeds is None else {name: to_tensor(array) for name, array in feeds.items()}
        try:
            pickle.dump((source, tensors, optimize), self.process.stdin)
            self.process.stdin.flush()
            stage, reason, outputs = pickle.load(self.process.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            self.close()
            return Outcome("crash", "the runtime died")
        return Outcome(stage, reason, [to_array(tensor) if tensor else None for tensor in outputs])

    def close(self) -> None:
        if self.process:
            self.process.kill()
            with suppress(BrokenPipeError):
                self.process.communicate()
            self.process = None


def outcomes(
    release: str, models: Iterable[Model], feeds: Iterable[Feeds | None] | None = None, optimize: bool = False
) -> Iterator[Outcome]:
    """For each model in turn. One without feeds is only loaded."""
    runner = Runner(release)
    try:
        for model, fed in zip(models, itertools.repeat(None) if feeds is None else feeds):
            yield runner.outcome(model, fed, optimize)
    finally:
        runner.close()


def refusals(release: str, models: Iterable[Model]) -> list[str]:
    """Why each model does not load: "" if it does."""
    return [outcome.reason for outcome in outcomes(release, models)]


def cached_refusals(release: str, models: list[onnx.ModelProto]) -> list[str]:
    store = library(release).with_suffix(".json")
    known: dict[str, str] = json.loads(store.read_text()) if store.exists() else {}
    keys = [hashlib.sha256(model.SerializeToString()).hexdigest()[:24] for model in models]
    if pending := {key: model for key, model in zip(keys, models) if key not in known}:
        known |= zip(pending, refusals(release, pending.values()))
        store.write_text(json.dumps(known))
    return [known[key] for key in keys]
