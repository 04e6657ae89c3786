import { requireNodeForKubernetes } from "../platform/kube/node-version.ts";
import { runPodProgram } from "./run-program.ts";

await runPodProgram(async () => {
  requireNodeForKubernetes("The operator");
  const { runOperator } = await import("../operator/main.ts");
  await runOperator();
});
