/** The licences of the packages that the bundles hold, and a bill of materials in CycloneDX. */
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import ours from "../package.json" with { type: "json" };

const manifestSchema = z.object({ name: z.string(), version: z.string(), license: z.string() });
const LEGAL_FILE = /^(licen[cs]e|copying|notice)/i;

type Bundled = z.infer<typeof manifestSchema> & { texts: string[] };

/** `sources` are the files that went into the bundles. */
export async function writeNotices(sources: readonly string[], folder: string): Promise<void> {
  const roots = new Set(
    sources.flatMap((path) => /^[^:]*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const found = await Promise.all([...roots].sort().map(readPackage));
  const packages = [...new Map(found.map((each) => [urlOf(each), each])).values()];
  const heading = `The programs in this folder hold code from these ${packages.length} packages.`;
  await writeFile(join(folder, "THIRD-PARTY-NOTICES.txt"), [heading, ...packages.map(noticeOf)].join("\n\n"));
  const bill = {
    bomFormat: "CycloneDX",
    specVersion: "1.5",
    version: 1,
    metadata: { component: componentOf(ours, "application") },
    components: packages.map((each) => componentOf(each, "library")),
  };
  await writeFile(join(folder, "sbom.cdx.json"), JSON.stringify(bill, undefined, 2));
}

async function readPackage(root: string): Promise<Bundled> {
  const manifest = manifestSchema.safeParse(JSON.parse(await readFile(join(root, "package.json"), "utf8")));
  if (!manifest.success) throw new Error(`${root} names no licence, so it cannot be shipped.`);
  const files = (await readdir(root)).filter((name) => LEGAL_FILE.test(name)).sort();
  const texts = await Promise.all(files.map((name) => readFile(join(root, name), "utf8")));
  return { ...manifest.data, texts };
}

function noticeOf({ name, version, license, texts }: Bundled): string {
  const terms =
    texts.length > 0 ? texts : [`The package has no file of its licence, and names it as ${license}.`];
  return [`==== ${name} ${version} (${license})`, ...terms.map((text) => text.trim())].join("\n\n");
}

function componentOf(manifest: z.infer<typeof manifestSchema>, type: string): object {
  const { name, version, license } = manifest;
  return { type, name, version, purl: urlOf(manifest), licenses: [{ expression: license }] };
}

function urlOf({ name, version }: z.infer<typeof manifestSchema>): string {
  return `pkg:npm/${name.replace("@", "%40")}@${version}`;
}
