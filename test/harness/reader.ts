/**
 * Follows a guide as a reader would, block by block:
 * - A block after "Save this as `NAME`:" is a file.
 * - A block of `sh` runs, unless a word after the language asks for more.
 * - A block of "sh cluster" goes to the test's own function.
 * - Any other block of `text` is what the commands before it printed.
 */
import { readFileSync } from "node:fs";
import type { ExpectStatic } from "vitest";
import type { Options } from "./command.ts";
import { fencesIn, shell, startShell } from "./docs.ts";
import { Folder } from "./folder.ts";

const SERVER_PORT = "8123";

type OnCluster = (script: string, reader: Reader) => Promise<void>;

export class Reader {
  folder = Folder.temporary();
  /** By the last block that ran to its end. */
  printed = "";
  readonly #tmp = Folder.temporary();
  readonly #expect: ExpectStatic;
  readonly #onCluster: OnCluster;
  #port = "0";
  #server: ReturnType<typeof startShell> | undefined;

  constructor(expect: ExpectStatic, onCluster: OnCluster) {
    this.#expect = expect;
    this.#onCluster = onCluster;
  }

  async follow(guide: string) {
    const markdown = readFileSync(`docs/guides/${guide}.md`, "utf8").replaceAll(
      "/tmp/",
      `${this.#tmp.path}/`,
    );
    try {
      for (const fence of fencesIn(markdown)) await this.#take(fence);
    } finally {
      this.#server?.child.kill();
      await this.#server?.done;
    }
    return this;
  }

  async #take({ lead, language, mark, text }: ReturnType<typeof fencesIn>[number]) {
    const file = /Save\sthis\sas\s`(.+)`:\s*$/.exec(lead)?.[1];
    if (file) this.folder.write({ [file]: text.replaceAll(SERVER_PORT, this.#port) });
    else if (language === "text") this.#expect(this.printed).toContain(text.trimEnd());
    else if (mark === "server") await this.#serve(text);
    else if (mark === "interrupted") await this.#interrupt(text);
    else if (mark === "cluster") await this.#onCluster(text, this);
    else if (language === "sh") await this.run(text);
    else this.#expect(language, "only a part of a manifest may be just shown").toBe("yaml");
  }

  async run(script: string, env?: Options["env"]) {
    const { code, stdout, stderr } = await shell(`${script}pwd > ${this.#tmp.at("pwd")}`, {
      cwd: this.folder.path,
      env,
    });
    this.#expect(code, script + stderr).toBe(0);
    this.printed = stdout + stderr;
    this.folder = new Folder(this.#tmp.text("pwd").trim());
  }

  /** The server takes any free port, and files that are saved later name that one. */
  async #serve(command: string) {
    const server = startShell(`exec ${command}`, { cwd: this.folder.path });
    this.#server = server;
    await this.#expect.poll(() => server.said.stdout).toMatch(/port \d+\n/);
    this.#port = server.said.stdout.replace(/\D/g, "");
  }

  /** Ctrl-C comes once a map's result is in the checkpoint. */
  async #interrupt(command: string) {
    const run = startShell(`exec env ${command}`, { cwd: this.folder.path });
    try {
      const results = this.folder.sub("out/_checkpoint/_results");
      await this.#expect.poll(() => results.names().join("\n")).toMatch(/^map-.*\.json$/m);
    } finally {
      run.child.kill("SIGINT");
    }
    this.#expect((await run.done).code).toBe(130);
  }
}
