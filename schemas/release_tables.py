"""Prints the schemas and CPU kernels of one libonnxruntime as JSON, for releases.py. It needs only Python's library.

The C API lists neither, so the library is loaded, and its objects are read from this process's heap, as GCC lays them
out on x86-64. The builds are pinned, and derive_runtimes.py compares one of them with what the Python package lists.
"""

from __future__ import annotations

import json
import re
import struct
import sys
from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from release_worker import Runtime

SOURCE_FILE, PROVIDER = rb"/[\w/.+-]+\.(?:cc|h)\0", rb"CPUExecutionProvider\0"
# The sizes of a pointer, and of std::vector, std::map and std::unordered_map.
WORD, VECTOR, TREE, HASH_TABLE = 8, 24, 48, 56
LONGEST = 1 << 16

Json = dict[str, Any]


class Heap:
    """A copy of the process's writable memory. What is not the object sought gives a ValueError."""

    def __init__(self, inline_strings: bool) -> None:
        # GCC's older std::string is a lone pointer, with the length before the characters.
        self.string_size = 4 * WORD if inline_strings else WORD
        maps = re.findall(r"^(\w+)-(\w+) rw-p ", Path("/proc/self/maps").read_text(), re.M)
        self.starts = [int(start, 16) for start, _ in maps]
        self.regions = []
        with open("/proc/self/mem", "rb", buffering=0) as memory:
            for start, end in maps:
                memory.seek(int(start, 16))
                self.regions.append(memory.read(int(end, 16) - int(start, 16)))

    def read(self, at: int, size: int) -> bytes:
        index = bisect_right(self.starts, at) - 1
        offset = at - self.starts[index]
        data = self.regions[index][offset : offset + min(size, LONGEST)] if index >= 0 else b""
        if len(data) != size:
            raise ValueError
        return data

    def word(self, at: int) -> int:
        return int.from_bytes(self.read(at, WORD), "little")

    def ints(self, at: int, count: int) -> tuple[int, ...]:
        return struct.unpack(f"{count}i", self.read(at, 4 * count))

    def string(self, at: int) -> str:
        characters = self.word(at)
        length = self.word(at + WORD if self.string_size > WORD else characters - 3 * WORD)
        return self.read(characters, length).decode()

    def strings(self, pattern: bytes) -> list[int]:
        """Where something points to such a text, as a std::string does."""
        wanted = {
            start + match.start()
            for start, region in zip(self.starts, self.regions)
            for match in re.finditer(pattern, region)
        }
        return [
            start + WORD * index
            for start, region in zip(self.starts, self.regions)
            for index, word in enumerate(memoryview(region).cast("Q"))
            if word in wanted
        ]

    def vector(self, at: int, size: int) -> range:
        first, end = self.word(at), self.word(at + WORD)
        if not 0 <= end - first <= LONGEST or (end - first) % size:
            raise ValueError
        return range(first, end, size)

    def tree(self, at: int) -> list[int]:
        nodes, count = [node for node in [self.word(at + 2 * WORD)] if node], self.word(at + 5 * WORD)
        for node in nodes:
            nodes += [child for child in (self.word(node + 2 * WORD), self.word(node + 3 * WORD)) if child]
            if len(nodes) > min(count, LONGEST):
                raise ValueError
        return [node + 4 * WORD for node in nodes]

    def hash_table(self, at: int) -> list[int]:
        nodes = [at + 2 * WORD]
        for _ in range(min(self.word(at + 3 * WORD), LONGEST)):
            nodes.append(self.word(nodes[-1]))
        return [node + WORD for node in nodes[1:]]


def read_formals(heap: Heap, at: int) -> list[Json]:
    """An OpSchema::FormalParameter has a name, a set of types, its type's name, a description and its option."""
    text = heap.string_size
    return [
        {
            "name": heap.string(formal),
            "types": sorted(heap.string(heap.word(item)) for item in heap.hash_table(formal + text)),
            "type": heap.string(formal + text + HASH_TABLE),
            "option": heap.read(formal + 3 * text + HASH_TABLE, 1)[0],
        }
        for formal in heap.vector(at, 3 * text + HASH_TABLE + 2 * WORD)
    ]


def read_schema(heap: Heap, file: int, hashed: bool) -> Json:
    """An OpSchema begins with its name, source file, doc string and domain."""
    text = heap.string_size
    attributes = file + 3 * text
    inputs = attributes + (HASH_TABLE if hashed else TREE) + WORD
    _, _, least_in, most_in, least_out, most_out, since = heap.ints(inputs + 3 * VECTOR + HASH_TABLE, 7)
    # One that is registered is a value in a map by version.
    if heap.ints(file - text - WORD, 1) != (since,) or since < 1:
        raise ValueError
    return {
        "domain": heap.string(file + 2 * text),
        "name": heap.string(file - text),
        "since": since,
        "inputs": read_formals(heap, inputs),
        "outputs": read_formals(heap, inputs + VECTOR),
        "counts": {"inputs": [least_in, most_in], "outputs": [least_out, most_out]},
        "attributes": {
            heap.string(entry): {
                "type": heap.ints(entry + 3 * text, 1)[0],
                "required": heap.read(entry + 3 * text + 4, 1) == b"\1",
            }
            for entry in (heap.hash_table if hashed else heap.tree)(attributes)
        },
        "takes_any_attribute": heap.read(inputs - WORD, 1) == b"\1",
    }


def read_type(heap: Heap, proto: int) -> Any:
    """A TypeProto, as nested lists that end in the element type."""
    value, (case,) = heap.word(proto + 4 * WORD), heap.ints(proto + 5 * WORD, 1)
    if case in (1, 8):
        return ["tensor" if case == 1 else "sparse_tensor", *heap.ints(value + 4 * WORD, 1)]
    if case == 5:
        return ["map", *heap.ints(value + 4 * WORD, 1), read_type(heap, heap.word(value + 3 * WORD))]
    if case in (4, 9):
        return ["seq" if case == 4 else "optional", read_type(heap, heap.word(value + 3 * WORD))]
    raise ValueError


def read_kernel(heap: Heap, provider: int) -> Json:
    """A KernelDef has a name, two versions, a domain, a provider, and the data types of each constraint."""
    text = heap.string_size
    first, last = heap.ints(provider - text - WORD, 2)
    name = heap.string(provider - 2 * text - WORD)
    if not 0 < first <= last or first > 99 or not name.isidentifier():
        raise ValueError
    types = {
        heap.string(entry): [
            read_type(heap, heap.word(heap.word(item) + 3 * WORD)) for item in heap.vector(entry + text, WORD)
        ]
        for entry in heap.hash_table(provider + text)
    }
    return {"domain": heap.string(provider - text), "name": name, "first": first, "last": last, "types": types}


def all_of(heap: Heap, read: Callable[[Heap, int], Json], places: list[int]) -> list[Json]:
    found = []
    for place in places:
        with suppress(ValueError):
            found.append(read(heap, place))
    return found


def main() -> None:
    library = sys.argv[1]
    inline_strings = b"NSt7__cxx1112basic_string" in Path(library).read_bytes()
    # The first session, of any model, makes it register its kernels.
    Runtime(library).load(sys.stdin.buffer.read(), optimize=False)
    heap = Heap(inline_strings)
    files = heap.strings(SOURCE_FILE)
    # Later versions of ONNX keep the attributes in another kind of map.
    schemas = max((all_of(heap, partial(read_schema, hashed=hashed), files) for hashed in (False, True)), key=len)
    json.dump({"schemas": schemas, "kernels": all_of(heap, read_kernel, heap.strings(PROVIDER))}, sys.stdout)


if __name__ == "__main__":
    main()
