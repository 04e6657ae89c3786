import type { S3Spec } from "../../../api/spec/s3.ts";
import type { Properties } from "./properties.ts";

/** A path, with the server that Hadoop's `fs.s3a` properties name for it. A bucket's own come first. */
export function placeOf(path: string, properties: Properties): { path: string; s3?: S3Spec } {
  const [, bucket] = /^s3:\/\/([^/]+)/i.exec(path) ?? [];
  if (bucket === undefined) return { path };
  const nameOf = (setting: string): string => {
    const own = `fs.s3a.bucket.${bucket}.${setting}`;
    return properties.word(own) === undefined ? `fs.s3a.${setting}` : own;
  };
  const host = properties.word(nameOf("endpoint"));
  const scheme = properties.boolean(nameOf("connection.ssl.enabled")) === false ? "http" : "https";
  const s3 = {
    endpoint: host && (host.includes("://") ? host : `${scheme}://${host}`),
    region: properties.word(nameOf("endpoint.region")),
    pathStyle: properties.boolean(nameOf("path.style.access")),
  };
  return { path, s3 };
}
