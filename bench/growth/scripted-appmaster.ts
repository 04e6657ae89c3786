/** Stands in for the operator and the AppMaster of one worker: it has maps run, and then times the heartbeats. */
import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Router } from "express";
import { DEFAULT_SORT_BUFFER_BYTES } from "../../api/defaults.ts";
import { present } from "../../platform/assert.ts";
import type { GroupConfig, JobConfig } from "../../platform/protocol/config.ts";
import { locatePath } from "../../platform/protocol/control.ts";
import {
  HEARTBEAT_PATH,
  type Heartbeat,
  heartbeatSchema,
  type Orders,
} from "../../platform/protocol/heartbeat.ts";
import type { Assignment } from "../../platform/protocol/task.ts";
import { attemptId } from "../../platform/task-names.ts";
import { type Listener, listen, parseBody, readJson } from "../../platform/transport/server.ts";
import { VolumeStorage } from "../../storage/volume/volume.ts";
import type { ReadyOutput } from "../../worker/shuffle/fetch-plan.ts";

export const JOB_UID = "bench";
export const EPOCH = 1;
const GROUP = "group";
/** Far less than a real AppMaster holds a heartbeat, so that a short stall of the worker is not missed. */
const HOLD_MS = 20;

/** Maps without code, each over its share of one file of lines. */
export interface Maps {
  path: string;
  maps: number;
  reducers: number;
}

export class ScriptedAppMaster {
  /** The longest time from an answer to the worker's next heartbeat. */
  longestDelayMs = 0;
  readonly #maps: Maps;
  readonly #outputs: ReadyOutput[] = [];
  #version = "";
  #answeredAtMs = performance.now();
  #settle = { resolve: (_outputs: ReadyOutput[]): void => {}, reject: (_error: Error): void => {} };
  /** Resolves when every map has run. */
  readonly outputs = new Promise<ReadyOutput[]>((resolve, reject) => {
    this.#settle = { resolve, reject };
  });

  constructor(maps: Maps) {
    this.#maps = maps;
  }

  async listen(): Promise<Listener> {
    this.#version = present(await new VolumeStorage().stat(this.#maps.path), "the maps' input").version;
    const routes = Router();
    const listener = await listen(routes, 0, "127.0.0.1");
    routes.post(locatePath(JOB_UID), (_, response) => {
      response.json({ appMaster: { url: listener.url, epoch: EPOCH } });
    });
    routes.post(HEARTBEAT_PATH, readJson, async (request, response) => {
      this.longestDelayMs = Math.max(this.longestDelayMs, this.silentMs);
      const orders = this.#answer(parseBody(heartbeatSchema, request));
      if (orders.assignments.length === 0) await sleep(HOLD_MS);
      this.#answeredAtMs = performance.now();
      response.json({ orders });
    });
    return listener;
  }

  get silentMs(): number {
    return performance.now() - this.#answeredAtMs;
  }

  #answer({ pod, url, seq, planId, running, outcomes }: Heartbeat): Orders {
    for (const outcome of outcomes.items) {
      const { index, id } = outcome.attempt;
      if ("failure" in outcome) this.#settle.reject(new Error(outcome.failure.message));
      else
        this.#outputs[index] = {
          state: "ready",
          map: index,
          attempt: id,
          digest: outcome.result.digest,
          pod,
          url,
        };
    }
    const isDone = this.#outputs.length === this.#maps.maps;
    if (isDone) this.#settle.resolve(this.#outputs);
    const assignments = isDone || running.length > 0 ? [] : [this.#assignment(this.#outputs.length)];
    return {
      epoch: EPOCH,
      seq,
      attempts: [...running, ...assignments].map(({ attempt }) => attempt),
      outcomesSeen: outcomes.from + outcomes.items.length,
      catalogs: [],
      copies: [],
      unattended: false,
      assignments,
      job: planId ? undefined : jobConfigOf(this.#maps),
      groups: planId ? [] : [{ group: GROUP, config: groupConfigOf(this.#maps) }],
    };
  }

  #assignment(index: number): Assignment {
    const { path, maps } = this.#maps;
    const sizeBytes = statSync(path).size;
    const cut = (place: number): number => Math.floor((place * sizeBytes) / maps);
    const id = attemptId("map", index, EPOCH, 0);
    return {
      attempt: { id, group: GROUP, stage: "map", role: "map", index, number: 0 },
      pieces: [{ input: 0, path, version: this.#version, sizeBytes, start: cut(index), end: cut(index + 1) }],
      broadcasts: [],
      inputDigest: 0,
      stagingPath: `${path}.output/staging`,
      badRecordsPath: `${path}.output/bad-records`,
    };
  }
}

function jobConfigOf({ path }: Maps): JobConfig {
  return {
    planId: "plan",
    plannedAtMs: 0,
    modules: [],
    inputs: [{ path }],
    output: { path: `${path}.output` },
    shuffleCompression: "none",
  };
}

function groupConfigOf({ maps, reducers }: Maps): GroupConfig {
  return {
    step: { name: "main", round: 0 },
    counters: [],
    code: {},
    params: "{}",
    maps,
    reducers,
    writesOutput: true,
    readsRows: false,
    sortBufferBytes: DEFAULT_SORT_BUFFER_BYTES,
    progressTimeoutMs: { map: 600_000, reduce: 600_000 },
    tasksPerPod: { map: 1, reduce: 1 },
    commands: {},
    streaming: {},
    concurrency: 1,
    maxBadRecords: 0,
    sort: {},
  };
}
