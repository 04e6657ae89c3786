import { buffer } from "node:stream/consumers";
import { expect, it } from "vitest";
import { systemClock } from "../../platform/clock.ts";
import { Folder } from "../../test/harness/folder.ts";
import { intercept } from "../../test/harness/intercept.ts";
import { VolumeStorage } from "../volume/volume.ts";
import { readWhole } from "../whole-files.ts";
import { LostWrite } from "./outage.ts";
import { patient } from "./patient.ts";
import { OutageWaiter } from "./waiter.ts";

const stale = () => Object.assign(new Error("stale file handle"), { code: "ESTALE" });
const volumeWith = (around) =>
  patient(intercept(new VolumeStorage(), around), new OutageWaiter(systemClock, () => {}));

it("opens a file again where its volume failed", async () => {
  const folder = Folder.temporary({ a: "0123456789" });
  const storage = volumeWith(async ({ label }, proceed) => {
    const result = await proceed();
    if (label !== "open a") return result;
    let reads = 0;
    const read = (target) => (reads++ === 0 ? result.read(target.subarray(0, 4)) : Promise.reject(stale()));
    return { ...result, read };
  });
  expect(String(await buffer(readWhole(storage, await storage.stat(folder.at("a")))))).toBe("0123456789");
});

it("never takes a part for durable after its volume failed under it", async () => {
  const folder = Folder.temporary();
  const storage = volumeWith(async (_, proceed) => {
    const sink = await proceed();
    return { ...sink, close: () => sink.close().then(() => Promise.reject(stale())) };
  });
  const sink = await storage.stage(folder.path, folder.at("staging"), "part");
  await expect(sink.close()).rejects.toThrow(LostWrite);
});
