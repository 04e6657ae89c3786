/** How a worker runs in an image that has neither Node nor this product. */
import { nodeCommand, RUNTIME_FILES, RUNTIME_MOUNT, RUNTIME_NAME } from "../../platform/portable-node.ts";
import type { Container, Template } from "./template.ts";

export interface PodParts {
  pod: Template["spec"];
  main: Container;
}

interface RuntimeImage {
  image: string;
  imagePullPolicy: string | undefined;
}

/** The pod, with an init container that copies the runtime into a volume, from which `main` then starts. */
export function withRuntime({ pod, main }: PodParts, runtime: RuntimeImage): PodParts {
  const mount = { name: RUNTIME_NAME, mountPath: RUNTIME_MOUNT };
  const installer = {
    name: RUNTIME_NAME,
    ...runtime,
    args: ["install-runtime", RUNTIME_MOUNT],
    // A pod counts for the larger of the two. So this adds nothing, and passes whatever `main` passes.
    resources: main.resources,
    securityContext: main.securityContext,
    terminationMessagePolicy: "FallbackToLogsOnError",
    volumeMounts: [mount],
  };
  return {
    pod: {
      ...pod,
      initContainers: [installer, ...(pod.initContainers ?? [])],
      volumes: [...(pod.volumes ?? []), { name: RUNTIME_NAME, emptyDir: {} }],
    },
    main: {
      // The image's own may be closed to the pod's user. Tasks have working folders of their own.
      workingDir: "/",
      ...main,
      command: [...nodeCommand(RUNTIME_MOUNT), `${RUNTIME_MOUNT}/${RUNTIME_FILES.app}/mapreduce.mjs`],
      volumeMounts: [...(main.volumeMounts ?? []), { ...mount, readOnly: true }],
    },
  };
}
