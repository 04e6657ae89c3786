"""The filter, for the peers that read and write lines."""

import json

from clean_documents import cleaned


def cleaned_line(line: str) -> str | None:
    document = json.loads(line)
    text = cleaned(document["text"])
    return text and json.dumps(document | {"text": text}, ensure_ascii=False)
