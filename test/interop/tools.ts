/** Where `test/interop/install` puts the programs that these tests run against. */
import { join } from "node:path";

export const TOOLS = process.env.INTEROP_TOOLS ?? "/var/tmp/mapreduce-interop-tools";
export const PYTHON = join(TOOLS, "python/bin/python");
export const HADOOP_JARS = join(TOOLS, "hadoop/*");
export const MINIO = join(TOOLS, "minio/bin/minio");
export const CHROMIUM = process.env.CHROMIUM ?? "/usr/bin/chromium";
export const WHEELS = join(TOOLS, "wheels");
/** A cache of Hugging Face's hub, which holds the model of the example that embeds texts. */
export const HUB_CACHE = join(TOOLS, "hub");
export const AZURITE = join(TOOLS, "azurite/node_modules/azurite/dist/src/blob/main.js");
export const FAKE_GCS = join(TOOLS, "gcs/fake-gcs-server");
/** The programs of the oldest Kubernetes that the chart claims, and Helm 3. */
export const OLDEST = join(TOOLS, "oldest/bin");
