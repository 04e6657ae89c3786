"""The forms in which a test gives its input."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

Input = Iterable[Any] | Mapping[str, Iterable[Any] | Mapping[str, Iterable[Any]]]

_NULL_VALUE = "__HIVE_DEFAULT_PARTITION__"


@dataclass(frozen=True)
class InputFile:
    path: str
    partition: dict[str, str | None]
    records: list[Any]


def files_by_name(given: Input, *, partitions: bool) -> dict[str | None, list[InputFile]]:
    if not isinstance(given, Mapping):
        return {None: [_file_of("input", given, partitions)]}
    entries: dict[str | None, list[InputFile]] = {}
    for name, content in given.items():
        files = content if isinstance(content, Mapping) else {name: content}
        entries[name] = [_file_of(path, records, partitions) for path, records in files.items()]
    return entries


def _file_of(path: str, records: Iterable[Any], adds_partition: bool) -> InputFile:
    if isinstance(records, (str, bytes)):
        raise TypeError(f'"{path}" must be a list of records, such as ["one line"]')
    partition = _partition_of(path)
    if adds_partition:
        records = (record | partition if isinstance(record, dict) else record for record in records)
    return InputFile(path, partition, list(records))


def _partition_of(path: str) -> dict[str, str | None]:
    folders = [folder.partition("=") for folder in path.split("/")[:-1] if not folder.startswith((".", "="))]
    return {unquote(name): None if value == _NULL_VALUE else unquote(value) for name, sign, value in folders if sign}
