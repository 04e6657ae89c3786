import type { Runtime } from "../runtime.ts";

/** A Python module's functions. Its `combine` runs in Python too: before a map's records cross, and before `reduce`. */
export const python: Runtime = {
  mapper: (attempt) =>
    attempt.has("map") || attempt.has("mapBatch") ? attempt.module.foreign?.map : undefined,
  reducer: (attempt) =>
    attempt.has("reduce") || attempt.has("combine") ? attempt.module.foreign?.reduce : undefined,
};
