"""How keywords become the command's flags."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from onnxvet._options import Array, FilePath

# The names that onnxvet.json has for two options.
PLURALS = {"targets": "target", "dims": "dim"}


def path_argument(path: FilePath) -> str:
    """In Python, "-" is a file like any other, and not a standard stream."""
    name = os.fsdecode(path)
    return "./-" if name == "-" else name


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes))


def _word(value: Any) -> str:
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsdecode(value)
    if _is_list(value):
        return ",".join("?" if item is None else _word(item) for item in value)
    return str(value)


def _saved(array: Array, path: Path) -> Path:
    import numpy  # The caller has it, having made an array.

    numpy.save(path, array, allow_pickle=False)
    return path


def _values(keyword: str, value: Any, stated_type: str, scratch: Path) -> Iterator[str]:
    """One for each time that the flag is given."""
    if isinstance(value, bool) or (isinstance(value, Mapping) and "Mapping" not in stated_type):
        hint = "; the tensors to run on go in input=" if keyword == "inputs" else ""
        raise TypeError(f"{keyword}= cannot be a {type(value).__name__}{hint}")
    if isinstance(value, Mapping):
        for index, (name, item) in enumerate(value.items()):
            is_array = "Array" in stated_type and not isinstance(item, (str, os.PathLike))
            yield f"{name}={_word(_saved(item, scratch / f'input{index}.npy') if is_array else item)}"
    else:
        spell = path_argument if "Path" in stated_type and "Mapping" not in stated_type else _word
        yield from map(spell, value if _is_list(value) else [value])


def flags(options: Mapping[str, Any], known: type, scratch: Path) -> Iterator[str]:
    """`known` is the TypedDict of the options. Arrays to run on are saved in `scratch`."""
    types = {keyword: hint.__forward_arg__ for keyword, hint in known.__annotations__.items()}
    for keyword, value in options.items():
        if keyword not in types:
            raise TypeError(f"unexpected keyword argument {keyword!r}; the keywords are {', '.join(sorted(types))}")
        flag = "--" + PLURALS.get(keyword, keyword).replace("_", "-")
        if types[keyword] == "bool":
            yield from [flag] if value else []
        elif value is not None:
            yield from (f"{flag}={word}" for word in _values(keyword, value, types[keyword], scratch))
