"""Hatchling's build hook: it puts the program into the wheel, and tags the wheel for the systems that can run it."""

from __future__ import annotations

import os
import re
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

C_LIBRARY = re.compile(r"lib(c|m|dl)\.so\.\d|ld-linux.*")
ARCHITECTURES = {"Advanced Micro Devices X86-64": "x86_64", "AArch64": "aarch64"}


def platform_tag(program: Path) -> str:
    """From the program itself, which may have been built for another machine than this."""
    readelf = ["readelf", "--wide", "--file-header", "--dynamic", "--version-info", str(program)]
    elf = subprocess.check_output(readelf, text=True, env=os.environ | {"LC_ALL": "C"})
    architecture = ARCHITECTURES.get(re.findall(r"Machine: +(.*)", elf)[0])
    if not architecture:
        return re.sub(r"\W", "_", sysconfig.get_platform())
    libraries = re.findall(r"\(NEEDED\).*\[(.*)\]", elf)
    glibc_minors = [int(minor) for minor in re.findall(r"Name: GLIBC_2\.(\d+)", elf)]
    # A requirement without a number, such as GLIBC_ABI_DT_RELR, is one that no manylinux tag states.
    if not glibc_minors or "Name: GLIBC_ABI" in elf or not all(map(C_LIBRARY.fullmatch, libraries)):
        return f"linux_{architecture}"
    return f"manylinux_2_{max(glibc_minors)}_{architecture}"


def built_program(root: str) -> Path:
    done = subprocess.run(["sh", "packaging/wheel-program"], cwd=root, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        raise SystemExit("onnxvet could not be built; the lines above say why.")
    return Path(root, done.stdout.strip())


class ProgramHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # `make wheel` has built it already.
        program = Path(os.environ.get("ONNXVET_WHEEL_PROGRAM") or built_program(self.root)).resolve()
        data = f"onnxvet-{self.metadata.version}.data"
        files = {str(program): f"{data}/scripts/onnxvet"}
        for page in Path(self.root, "man").iterdir():
            files[str(page)] = f"{data}/data/share/man/man{page.suffix[1:]}/{page.name}"
        for schema in Path(self.root, "schemas").glob("*.schema.json"):
            files[str(schema)] = f"{data}/data/share/onnxvet/{schema.name}"
        build_data["force_include_editable" if version == "editable" else "force_include"].update(files)
        if (notice := program.with_name("NOTICE")).exists():
            build_data["extra_metadata"][str(notice)] = notice.name
        build_data["tag"] = f"py3-none-{platform_tag(program)}"
        build_data["pure_python"] = False
