import { IMAGE, installChart, kubectl, OPERATOR_NAMESPACE, testcluster } from "./tools.ts";

/** Builds the image and installs the chart, in a namespace as strict as the jobs'. */
export async function setup() {
  // The archive is one that build-image has made from the Dockerfile.
  const { IMAGE_ARCHIVE } = process.env;
  if (IMAGE_ARCHIVE) await testcluster("load", IMAGE_ARCHIVE);
  else await testcluster("image", `${IMAGE.repository}:${IMAGE.tag}`, "dist", "node", "/app/mapreduce.mjs");
  const metadata = {
    name: OPERATOR_NAMESPACE,
    labels: { "pod-security.kubernetes.io/enforce": "restricted" },
  };
  await kubectl(["apply", "-f", "-"], { apiVersion: "v1", kind: "Namespace", metadata });
  await installChart();
}
