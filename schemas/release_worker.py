"""Drives one libonnxruntime through its C API, for releases.py. It needs only Python's own library.

Reads pickled jobs from its input: a model, as bytes or a path; feeds or None; and whether to optimize.
Answers each with the stage that failed, the runtime's reason, and the outputs.
"""

from __future__ import annotations

import ctypes
import math
import os
import pickle
import signal
import sys
from contextlib import ExitStack
from ctypes import POINTER, byref, c_char_p, c_int, c_int64, c_size_t, c_void_p
from typing import Any

API_VERSION = 15
MOST_SECONDS = 120
# Positions in the struct OrtApi, which only ever grows.
SLOTS = {
    "GetErrorMessage": 2, "CreateEnv": 3, "DisableTelemetryEvents": 6, "CreateSession": 7, "CreateSessionFromArray": 8,
    "Run": 9, "CreateSessionOptions": 10, "SetSessionLogSeverityLevel": 22, "SetSessionGraphOptimizationLevel": 23,
    "SetIntraOpNumThreads": 24, "SessionGetOutputCount": 31, "SessionGetOutputName": 37, "CreateTensorAsOrtValue": 48,
    "IsTensor": 50, "GetTensorMutableData": 51, "FillStringTensor": 52, "GetStringTensorDataLength": 53,
    "GetStringTensorContent": 54, "GetTensorElementType": 60, "GetDimensionsCount": 61, "GetDimensions": 62,
    "GetTensorTypeAndShape": 65, "GetAllocatorWithDefaultOptions": 78, "ReleaseStatus": 93, "ReleaseSession": 95,
    "ReleaseValue": 96, "ReleaseTensorTypeAndShapeInfo": 99,
}  # fmt: skip
FATAL_ONLY, NO_OPTIMIZATION, ALL_OPTIMIZATIONS, STRING = 4, 0, 99, 8
# By element type, as far as the runtime numbers them as ONNX does.
BITS = (0, 32, 8, 8, 16, 16, 32, 64, 0, 8, 16, 64, 32, 64, 64, 128, 16, 8, 8, 8, 8, 4, 4, 4)

# The element type, the shape, and the raw data or the strings.
Tensor = tuple[int, list[int], Any]


class RefusalError(Exception):
    """The runtime's own reason."""


class Runtime:
    def __init__(self, library: str) -> None:
        entry = ctypes.CDLL(library).OrtGetApiBase
        entry.restype = POINTER(c_void_p)
        self.api = ctypes.CFUNCTYPE(POINTER(c_void_p), c_int)(entry()[0])(API_VERSION)
        self.environment = self.get(c_void_p, "CreateEnv", FATAL_ONLY, b"probe")
        self.call("DisableTelemetryEvents", self.environment)
        self.allocator = self.get(c_void_p, "GetAllocatorWithDefaultOptions")
        self.options = {False: self.new_options(NO_OPTIMIZATION), True: self.new_options(ALL_OPTIMIZATIONS)}

    def function(self, name: str, result: Any = None) -> Any:
        return ctypes.CFUNCTYPE(result)(self.api[SLOTS[name]])

    def call(self, name: str, *arguments: object) -> None:
        if status := self.function(name, c_void_p)(*arguments):
            reason = self.function("GetErrorMessage", c_char_p)(c_void_p(status)).decode(errors="replace")
            self.function("ReleaseStatus")(c_void_p(status))
            raise RefusalError(reason or "refused")

    def get(self, kind: type, name: str, *arguments: object) -> Any:
        result = kind()
        self.call(name, *arguments, byref(result))
        return result

    def new_options(self, level: int) -> Any:
        options = self.get(c_void_p, "CreateSessionOptions")
        self.call("SetSessionLogSeverityLevel", options, FATAL_ONLY)
        self.call("SetIntraOpNumThreads", options, 1)
        self.call("SetSessionGraphOptimizationLevel", options, level)
        return options

    def load(self, model: bytes | str, optimize: bool) -> Any:
        options = self.options[optimize]
        if isinstance(model, str):
            return self.get(c_void_p, "CreateSession", self.environment, os.fsencode(model), options)
        return self.get(c_void_p, "CreateSessionFromArray", self.environment, model, c_size_t(len(model)), options)

    def to_value(self, tensor: Tensor) -> Any:
        element, shape, data = tensor
        sizes = (c_int64 * len(shape))(*shape)
        value = self.get(c_void_p, "CreateTensorAsOrtValue", self.allocator, sizes, c_size_t(len(shape)), element)
        if element == STRING:
            self.call("FillStringTensor", value, (c_char_p * len(data))(*data), c_size_t(len(data)))
        elif data:
            ctypes.memmove(self.get(c_void_p, "GetTensorMutableData", value), data, len(data))
        return value

    def strings_of(self, value: c_void_p, count: int) -> list[bytes]:
        length = self.get(c_size_t, "GetStringTensorDataLength", value)
        text, starts = ctypes.create_string_buffer(length.value), (c_size_t * count)()
        self.call("GetStringTensorContent", value, text, length, starts, c_size_t(count))
        return [text.raw[start:end] for start, end in zip(starts, [*starts[1:], length.value])]

    def to_tensor(self, value: c_void_p) -> Tensor | None:
        try:
            if not value or not self.get(c_int, "IsTensor", value):
                return None
            info = self.get(c_void_p, "GetTensorTypeAndShape", value)
        except RefusalError:  # An optional without a value.
            return None
        element, rank = (
            self.get(c_int, "GetTensorElementType", info).value,
            self.get(c_size_t, "GetDimensionsCount", info),
        )
        sizes = (c_int64 * rank.value)()
        self.call("GetDimensions", info, sizes, rank)
        self.function("ReleaseTensorTypeAndShapeInfo")(info)
        if element >= len(BITS):
            return None
        if element == STRING:
            return element, list(sizes), self.strings_of(value, math.prod(sizes))
        length = (math.prod(sizes) * BITS[element] + 7) // 8
        return element, list(sizes), ctypes.string_at(self.get(c_void_p, "GetTensorMutableData", value), length)

    def run(self, session: c_void_p, feeds: dict[str, Tensor]) -> list[Tensor | None]:
        count = self.get(c_size_t, "SessionGetOutputCount", session).value
        wanted = [
            self.get(c_char_p, "SessionGetOutputName", session, c_size_t(i), self.allocator) for i in range(count)
        ]
        names = (c_char_p * len(feeds))(*(name.encode() for name in feeds))
        inputs, outputs = (c_void_p * len(feeds))(*map(self.to_value, feeds.values())), (c_void_p * count)()
        try:
            fed = names, inputs, c_size_t(len(feeds))
            self.call("Run", session, None, *fed, (c_char_p * count)(*wanted), c_size_t(count), outputs)
            return [self.to_tensor(c_void_p(value)) for value in outputs]
        finally:
            for value in (*inputs, *outputs):
                self.function("ReleaseValue")(c_void_p(value))


def main() -> None:
    # The runtime may print, so the answers get a descriptor of their own.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    runtime = Runtime(sys.argv[1])
    jobs = os.fdopen(0, "rb")
    while jobs.peek():
        model, feeds, optimize = pickle.load(jobs)
        signal.alarm(MOST_SECONDS)
        stage, reason, outputs = "load", "", []
        with ExitStack() as cleanup:
            try:
                session = runtime.load(model, optimize)
                cleanup.callback(runtime.function("ReleaseSession"), session)
                if feeds is not None:
                    stage = "run"
                    outputs = runtime.run(session, feeds)
                stage = ""
            except RefusalError as refusal:
                reason = str(refusal)
        signal.alarm(0)
        answers.write(pickle.dumps((stage, reason, outputs)))
        answers.flush()


if __name__ == "__main__":
    main()
