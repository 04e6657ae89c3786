"""The rules of `worker/attempt/folders.ts`."""

import re

_BAD_NAME = re.compile(r"^$|^[_.]|[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_MAX_NAME_BYTES = 255


def check_folder(folder: object) -> None:
    if not isinstance(folder, str) or not all(map(_is_name, folder.split("/"))):
        rule = 'It is a string such as "2024/eu", in which no name is empty or starts with _ or a dot.'
        raise TypeError(f"{folder!r} cannot be a folder of the output. {rule}")


def _is_name(name: str) -> bool:
    return not _BAD_NAME.search(name) and len(name.encode()) <= _MAX_NAME_BYTES
