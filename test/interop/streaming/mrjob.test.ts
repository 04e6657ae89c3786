/** Real mrjob drives the stand-in, which it finds as it would find Hadoop: through HADOOP_HOME. */
import { dirname } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { mapreduce } from "../../harness/command.ts";
import { Folder } from "../../harness/folder.ts";
import { prose } from "../../harness/words.ts";
import { PYTHON } from "../tools.ts";

const TWO_STEPS = `
from mrjob.job import MRJob
from mrjob.step import MRStep

class Spectrum(MRJob):
    def words(self, _, line):
        self.increment_counter("seen", "lines")
        for word in line.split():
            yield word, 1

    def add(self, key, counts):
        yield key, sum(counts)

    def by_count(self, word, counts):
        yield sum(counts), 1

    def steps(self):
        return [MRStep(mapper=self.words, combiner=self.add, reducer=self.by_count), MRStep(reducer=self.add)]

if __name__ == "__main__":
    Spectrum.run()
`;

const SORTED_VALUES = `
from mrjob.job import MRJob

class Index(MRJob):
    SORT_VALUES = True

    def mapper(self, _, line):
        for word in line.split():
            yield word[:2], word

    def reducer(self, start, words):
        yield start, list(words)

if __name__ == "__main__":
    Index.run()
`;

const folder = Folder.temporary({
  "in/a": `${prose(1, 60)}Grüße, 日本語\n`,
  "in/b": prose(2, 40),
  "spectrum.py": TWO_STEPS,
  "index.py": SORTED_VALUES,
});
const env = {
  HADOOP_HOME: folder.at("home"),
  HADOOP_CONF_DIR: undefined,
  PATH: `${dirname(PYTHON)}:${process.env.PATH}`,
};

beforeAll(async () => {
  expect((await mapreduce(["hadoop", "install", env.HADOOP_HOME])).code).toBe(0);
});

async function mrjob(...args: string[]) {
  const run = await mapreduce([...args, "--no-conf", "in"], { program: [PYTHON], cwd: folder.path, env });
  expect(run.code, run.stderr).toBe(0);
  return { ...run, lines: run.stdout.split("\n").sort() };
}

it.concurrent.each([
  ["its word-frequency example", ["-m", "mrjob.examples.mr_word_freq_count"], "Map input records=101"],
  ["a job of two steps", ["spectrum.py"], "lines=101"],
  ["a job with SORT_VALUES", ["index.py", "-D", "mapreduce.job.reduces=3"], "Launched reduce tasks=3"],
])("gives mrjob the same result as its inline runner for %s", async (_, job, counter) => {
  const inline = await mrjob(...job, "-r", "inline");
  const ours = await mrjob(...job, "-r", "hadoop");
  expect(ours.lines).toEqual(inline.lines);
  expect(ours.lines.length).toBeGreaterThan(10);
  expect(ours.stderr).toContain(counter);
});
