/** The files of a new project in Python. */
import { commonFiles } from "./starter.ts";

export function pythonStarterFiles(name: string): Record<string, string> {
  return {
    ".gitignore": "__pycache__/\n.venv/\nout/\n",
    ...commonFiles(name, "job.py"),
    "job.py": MODULE,
    "test_job.py": TEST,
  };
}

const MODULE = `import re
from collections.abc import Iterator

from mapreduce_operator import MapContext, ReduceContext


def map(line: str, ctx: MapContext) -> None:
    for word in re.findall(r"\\w+", line.lower()):
        ctx.emit(word, 1)


def reduce(word: str, counts: Iterator[int], ctx: ReduceContext) -> None:
    ctx.emit(word, sum(counts))
`;

const TEST = `import unittest

import job
from mapreduce_operator import run_in_memory


class WordCount(unittest.TestCase):
    def test_counts_words_in_any_letter_case(self) -> None:
        result = run_in_memory(job, ["The map", "the end"])
        self.assertEqual(result.output, [("end", 1), ("map", 1), ("the", 2)])
`;
