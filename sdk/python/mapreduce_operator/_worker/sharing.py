"""A shared value outlives the module's classes, which each attempt defines anew."""

import sys
from enum import Enum
from itertools import islice
from typing import Any

_LOOKED_AT = 100


def check_shareable(value: Any, module_folder: str) -> None:
    """Only the usual forms are found: the members of a set, the keys of a dict, and the members of an Enum."""
    is_indexed = isinstance(value, (set, frozenset, dict))
    compared = list(islice(value, _LOOKED_AT)) if is_indexed else []
    held = value.values() if isinstance(value, dict) else value if isinstance(value, (list, tuple)) else [value]
    compared += [each for each in islice(held, _LOOKED_AT) if isinstance(each, Enum)]
    for each in compared:
        file = getattr(sys.modules.get(type(each).__module__), "__file__", None) or ""
        if file.startswith(module_folder) and not isinstance(each, (str, int, tuple)):
            raise TypeError(
                f"a shared value cannot be searched for a {type(each).__name__}, since each attempt defines that class"
                " anew, and would find none of them. Use strings or tuples."
            )
