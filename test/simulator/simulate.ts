import { setImmediate } from "node:timers/promises";
import { isFinished } from "../../api/status.ts";
import { Random } from "../harness/random.ts";
import { checkEnd } from "./checks/end.ts";
import { FAULTS, LONGEST_FAULT_MS } from "./faults.ts";
import { randomScenario } from "./scenario.ts";
import { World } from "./world/world.ts";

/** The longest jobs are loops whose data grows in each round. On one pod, such a job works for about three hours. */
const RECOVERY_MS = 14_400_000;

/** Runs one seed's jobs through its faults. Throws if an invariant breaks. */
export async function simulate(seed: number, trace?: (line: string) => void): Promise<World> {
  const world = new World(randomScenario(new Random(~seed)), seed);
  const { scenario, clock, random } = world;
  world.trace = trace;
  trace?.(JSON.stringify(scenario));
  for (const workload of scenario.workloads)
    clock.after(random.between(0, 3000), () => world.submit(workload));
  let faultAtMs = 3000;
  for (const name of scenario.faults) {
    faultAtMs += random.between(0, random.chance(0.8) ? 4000 : 30_000);
    clock.after(faultAtMs, () => world.note("FAULT", `${name} ${FAULTS[name](world) ?? "found nothing"}`));
  }
  await world.runUntil(() => false, faultAtMs);
  await runToEnd(world, faultAtMs + LONGEST_FAULT_MS + RECOVERY_MS);
  return world;
}

export async function runToEnd(world: World, limitMs: number): Promise<void> {
  const { api, nodes } = world;
  const isOver = (): boolean =>
    api.pods.size === 0 &&
    nodes.all.every(({ pods }) => pods.size === 0) &&
    [...api.jobs.values()].every(({ status }) => isFinished(status.phase));
  // Only a turn of the real event loop brings to light a promise that a shell left rejected.
  await world.runUntil(isOver, limitMs).finally(setImmediate);
  checkEnd(world);
}
