import type { Storage } from "../../storage/storage.ts";

const READS = ["stat", "list", "locate", "canonical", "open", "read", "canPublish"];

export interface StorageCall {
  /** Counted from 0. */
  index: number;
  /** The method and the last name in what it is about, as in `publish _SUCCESS`. */
  label: string;
  isChange: boolean;
}

export type Around = (call: StorageCall, proceed: () => Promise<unknown>) => Promise<unknown>;

/** A real storage, each of whose calls goes through `around`. */
export function intercept(storage: Storage, around: Around): Storage {
  let index = 0;
  return new Proxy(storage, {
    get: (target, method: keyof Storage) =>
      target[method] &&
      ((...args) => {
        const label = `${method} ${subjectOf(method, args).split("/").at(-1)}`;
        const call = { index: index++, label, isChange: !READS.includes(method) };
        return around(call, () => Reflect.apply(target[method], target, args));
      }),
  });
}

function subjectOf(method: keyof Storage, [first, second, third]: unknown[]) {
  if (method === "stage") return String(third);
  if (method === "publish") return (second as { name: string }[])[0]?.name ?? "";
  return typeof first === "string" ? first : (first as { path: string }).path;
}
