import fc from "fast-check";

// Fixed, so that a run is the same everywhere. SEED=7 npm test tries other cases.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) });
