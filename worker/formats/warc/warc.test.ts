import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { readFormat } from "../../../test/harness/read-format.ts";

const WARC = { format: "warc" };
const recordOf = (content, headers = "", length = content.length) =>
  `WARC/1.0\r\nWARC-Type: resource\r\n${headers}Content-Length: ${length}\r\n\r\n${content}\r\n\r\n`;

it("reads headers in the forms that writers give them", async () => {
  const headers = "warc-target-uri: <http://a.example/é>\r\nTo: 1\r\nto:2\r\nLong: a\r\n\tb\r\nEmpty:\r\n";
  const expected = {
    type: "resource",
    uri: "http://a.example/é",
    date: null,
    headers: {
      "WARC-Type": "resource",
      "warc-target-uri": "<http://a.example/é>",
      To: "1, 2",
      Long: "a b",
      Empty: "",
      "Content-Length": "2",
    },
    content: Buffer.from("hi"),
  };
  const record = recordOf("hi", headers);
  expect(await readFormat(`${record}\r\n${record.replaceAll("\r", "")}`, WARC)).toEqual([expected, expected]);
});

it("takes content by its length, whatever it holds", async () => {
  const contents = ["", recordOf("inner"), "x".repeat(600_000)];
  const records = await readFormat(contents.map((content) => recordOf(content)).join(""), WARC);
  expect(records.map(({ content }) => String(content))).toEqual(contents);
});

it("fails wherever a record is cut", async () => {
  const record = recordOf("hello");
  for (let end = 1; end < record.length; end++)
    await expect(readFormat(record + record.slice(0, end), WARC)).rejects.toThrow("damaged (it ends early)");
});

it.each([
  [recordOf("hello", "", 4) + recordOf("a"), "Content-Length is wrong"],
  [recordOf("hello", "", 7) + recordOf("a"), "Content-Length is wrong"],
  [recordOf("a\r\n\r\nb", "", 1), "no record starts here"],
  [recordOf("", "", "-1"), "no valid Content-Length"],
  [recordOf("", "", 2 ** 28 + 1), "larger than 256 MiB"],
  [`WARC/1.0\r\n${"a".repeat(3e6)}`, "headers do not end"],
  ["a,b\n", "this is not a WARC file"],
  [gzipSync(recordOf("a")), "set the input's compression to gzip"],
])("names the fault in file %#", async (content, message) => {
  await expect(readFormat(content, WARC)).rejects.toThrow(message);
});
