/** What a pod's settings let its code see. All else in a template is only about where and how the pod runs. */
import * as z from "zod";
import { sha256Of } from "./digest.ts";

/** Each is a digest. They are apart, since `checkpoint.codeVersion` stands in for the images alone. */
export const podSurroundingsSchema = z.object({ images: z.string(), rest: z.string() });
export type PodSurroundings = z.infer<typeof podSurroundingsSchema>;

const containersSchema = z
  .array(
    z
      .object({
        name: z.unknown(),
        image: z.unknown(),
        command: z.unknown(),
        args: z.unknown(),
        env: z.unknown(),
        envFrom: z.unknown(),
        volumeMounts: z.unknown(),
      })
      .partial(),
  )
  .catch([]);
const podSchema = z.object({
  containers: containersSchema,
  initContainers: containersSchema,
  volumes: z.unknown().optional(),
});

/** `templates` are in the order in which they are merged. One that is not valid fails its job before any task runs. */
export function surroundingsOf(templates: readonly ({ spec?: unknown } | undefined)[]): PodSurroundings {
  const pods = templates.flatMap((template) => podSchema.safeParse(template?.spec).data ?? []);
  const containers = pods.flatMap((pod) => [...pod.initContainers, ...pod.containers]);
  const images = containers.flatMap(({ name, image }) => (image === undefined ? [] : [[name, image]]));
  const settings = containers.flatMap(({ name, image: _, ...rest }) =>
    Object.values(rest).some((value) => value !== undefined) ? [[name, rest]] : [],
  );
  const volumes = pods.flatMap((pod) => pod.volumes ?? []);
  return { images: sha256Of(images), rest: sha256Of([settings, volumes]) };
}
