"""Write onnxruntime_api.h: the part of ONNX Runtime's C API that onnxvet calls, from the runtime's own header.

The API is one struct of function pointers, which only ever grows. So the header of the oldest supported release
serves for all later ones. It comes from conda-forge's onnxruntime-cpp. With --check, the file is only compared.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

RELEASE = "1.15.1"
CACHE = Path(os.environ.get("ONNXVET_CACHE", Path.home() / ".cache" / "onnxvet"))
OUTPUT = Path(__file__).with_name("onnxruntime_api.h")
CALLED = {
    "GetApi", "GetVersionString", "GetErrorMessage", "CreateEnv", "DisableTelemetryEvents", "CreateSession", "Run",
    "CreateSessionOptions", "DisableCpuMemArena", "SetSessionLogSeverityLevel", "SetSessionGraphOptimizationLevel",
    "GetAllocatorWithDefaultOptions", "CreateTensorAsOrtValue", "CreateValue", "GetTensorMutableData",
    "FillStringTensor", "GetStringTensorElementLength", "GetStringTensorElement", "GetTensorTypeAndShape",
    "GetTensorElementType", "GetDimensionsCount", "GetDimensions", "GetValueType", "GetValue", "GetValueCount",
    "HasValue", "ReleaseValue", "ReleaseTensorTypeAndShapeInfo",
}  # fmt: skip
CONSTANTS = (
    "ORT_LOGGING_LEVEL_FATAL", "ORT_DISABLE_ALL", "ONNX_TYPE_TENSOR", "ONNX_TYPE_SEQUENCE", "ONNX_TYPE_MAP",
)  # fmt: skip


def header() -> Path:
    prefix = CACHE / f"onnxruntime-cpp-{RELEASE}"
    if not prefix.exists():
        create = ["micromamba", "create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix", str(prefix)]
        subprocess.run([*create, f"onnxruntime-cpp={RELEASE}=*cpu*"], check=True)
    return next(prefix.glob("include/**/onnxruntime_c_api.h"))


def enumerations(source: str) -> dict[str, dict[str, int]]:
    found: dict[str, dict[str, int]] = {}
    for name, body in re.findall(r"typedef enum (\w+) \{(.*?)\}", source):
        number, found[name] = -1, {}
        for member, stated in re.findall(r"(\w+)(?: = (-?\w+))?", body):
            number = found[name][member] = int(stated, 0) if re.fullmatch(r"-?\d+", stated) else number + 1
    return found


def members(source: str, struct: str) -> Iterator[tuple[str, str, list[str]]]:
    """The result, name and parameter types of each function pointer."""
    start = source.index(f"struct {struct} {{")
    for member in source[source.index("{", start) + 1 : source.index("}", start)].split(";")[:-1]:
        parts = re.match(r"(.*?)\( ?\* ?(\w+)\) ?\((.*?)\)", member)
        if not parts:
            sys.exit(f"{struct} has a member that is no function pointer: {member}")
        result, name, parameters = parts.groups()
        yield result, name, [re.sub(r"(?<=[ *])\w+$", "", each.strip()) for each in parameters.split(",")]


def struct_lines(source: str, struct: str, enums: set[str]) -> Iterator[str]:
    def plain(type_: str) -> str:
        words = re.findall(r"\w+|\*", type_.replace("OrtStatusPtr", "OrtStatus *"))
        spaced = " ".join("int" if word in enums else word for word in words if word not in ("enum", "struct"))
        return spaced.replace("* ", "*")

    yield f"struct {struct} {{"
    skipped = 0
    for result, name, parameters in members(source, struct):
        if name not in CALLED:
            skipped += 1
            continue
        if skipped:
            yield f"    void (*before_{name}[{skipped}])(void);"
        skipped = 0
        yield f"    {plain(result)} (*{name})({', '.join(map(plain, parameters))});".replace("* (", "*(")
    yield "};"


def declarations(path: Path) -> str:
    source = " ".join(subprocess.check_output(["cc", "-E", "-P", "-w", str(path)], text=True).split())
    enums = enumerations(source)
    numbers = {member: number for each in enums.values() for member, number in each.items()}
    structs = "\n\n".join("\n".join(struct_lines(source, name, set(enums))) for name in ("OrtApiBase", "OrtApi"))
    lines = [
        f"// Part of the C API of ONNX Runtime {RELEASE} (https://onnxruntime.ai, MIT). Written by derive_c_api.py.",
        "#pragma once\n\n#include <stddef.h>\n#include <stdint.h>\n\nenum {",
        f"    ORT_API_VERSION = {re.findall(r'define ORT_API_VERSION ([0-9]+)', path.read_text())[0]},",
        *(f"    {name} = {numbers[name]}," for name in CONSTANTS),
        "};\n",
        *(f"typedef struct {name} {name};" for name in sorted(set(re.findall(r"\bOrt\w+", structs)))),
        f"\n{structs}\n",
    ]
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    checks = parser.parse_args().check
    derived = declarations(header())
    if not checks:
        OUTPUT.write_text(derived)
    elif OUTPUT.read_text() != derived:
        sys.exit(f"{OUTPUT.name} is not what the header gives")


if __name__ == "__main__":
    main()
