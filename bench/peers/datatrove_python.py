"""Arguments: CORES JOB OUTPUT INPUT. Its only job is the filter."""

import sys
from typing import Any

from datatrove.data import Document
from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.filters import LambdaFilter
from datatrove.pipeline.readers import JsonlReader
from datatrove.pipeline.writers import JsonlWriter

from clean_documents import cleaned


def clean(document: Document) -> bool:
    document.text = cleaned(document.text)
    return document.text is not None


def as_row(writer: JsonlWriter, document: Document) -> dict[str, Any]:
    return {"id": document.id, "text": document.text, **document.metadata}


if __name__ == "__main__":
    cores, _, output, source = sys.argv[1:]
    pipeline = [
        JsonlReader(source, compression=None, add_file_path=False),
        LambdaFilter(clean),
        JsonlWriter(output, compression=None, adapter=as_row),
    ]
    LocalPipelineExecutor(pipeline, tasks=int(cores), workers=int(cores), logging_dir=f"{output}.scratch").run()
