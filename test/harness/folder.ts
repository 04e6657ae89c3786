import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { afterAll } from "vitest";

export type Files = Record<string, string | Uint8Array>;

const made: string[] = [];
afterAll(() => {
  for (const path of made) rmSync(path, { recursive: true, force: true });
});

export class Folder {
  readonly path: string;

  constructor(path: string) {
    this.path = path;
  }

  /** It is removed when the file's tests are done. */
  static temporary(files: Files = {}, parent = tmpdir()) {
    const path = realpathSync(mkdtempSync(join(parent, "mr-test-")));
    made.push(path);
    return new Folder(path).write(files);
  }

  at(...names: string[]) {
    return join(this.path, ...names);
  }

  sub(name: string) {
    return new Folder(this.at(name));
  }

  has(name: string) {
    return existsSync(this.at(name));
  }

  write(files: Files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.at(name)), { recursive: true });
      writeFileSync(this.at(name), content);
    }
    return this;
  }

  bytes(name: string) {
    return readFileSync(this.at(name));
  }

  text(name: string) {
    return readFileSync(this.at(name), "utf8");
  }

  /** The names right in it, hidden ones too. */
  names() {
    return existsSync(this.path) ? readdirSync(this.path).sort() : [];
  }

  /** Every file below it. */
  files() {
    if (!existsSync(this.path)) return [];
    return readdirSync(this.path, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => relative(this.path, join(entry.parentPath, entry.name)))
      .sort();
  }

  /** An output's parts by name. Latin-1 keeps every byte. */
  parts(encoding: "utf8" | "latin1" = "utf8") {
    const names = this.files().filter((name) => !/(^|\/)[_.]/.test(name));
    return Object.fromEntries(names.map((name) => [name, this.bytes(name).toString(encoding)]));
  }

  /** The lines of all parts, in order. */
  lines() {
    return Object.values(this.parts()).join("").split("\n").slice(0, -1);
  }
}
