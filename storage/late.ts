import type { Storage } from "./storage.ts";

/** A storage whose code loads at its first call, so that a job which does not use it starts sooner. */
export function lateStorage(load: () => Promise<Storage>): Storage {
  let loaded: Promise<Storage> | undefined;
  const get = (): Promise<Storage> => {
    loaded ??= load();
    return loaded;
  };
  return {
    stat: async (...args) => (await get()).stat(...args),
    list: async (...args) => (await get()).list(...args),
    canonical: async (...args) => (await get()).canonical(...args),
    open: async (...args) => (await get()).open(...args),
    read: async (...args) => (await get()).read(...args),
    write: async (...args) => (await get()).write(...args),
    create: async (...args) => (await get()).create(...args),
    makeFolder: async (...args) => (await get()).makeFolder(...args),
    remove: async (...args) => (await get()).remove(...args),
    removeIfEmpty: async (...args) => (await get()).removeIfEmpty(...args),
    stage: async (...args) => (await get()).stage(...args),
    canPublish: async (...args) => (await get()).canPublish(...args),
    publish: async (...args) => (await get()).publish(...args),
    withdraw: async (...args) => (await get()).withdraw(...args),
  };
}
