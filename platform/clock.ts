/** Shells take their time from a clock that they are given, so that the simulator can run them on its own. */

export interface Timer {
  cancel(): void;
}

export interface Clock {
  /** Milliseconds since 1970, for times that are shown or that other machines compare. */
  now(): number;
  /** Milliseconds since any fixed moment. It never goes back, so it is the one to measure with. */
  elapsed(): number;
  after(delayMs: number, run: () => void): Timer;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  elapsed: () => Math.round(performance.now()),
  after: (delayMs, run) => {
    const timeout = setTimeout(run, delayMs);
    return { cancel: () => clearTimeout(timeout) };
  },
};

export function sleep(clock: Clock, delayMs: number): Promise<void> {
  return new Promise((resolve) => clock.after(delayMs, resolve));
}

export function every(clock: Clock, intervalMs: number, run: () => void): Timer {
  const tick = (): void => {
    timer = clock.after(intervalMs, tick);
    run();
  };
  let timer = clock.after(intervalMs, tick);
  return { cancel: () => timer.cancel() };
}

/** The work's result, or undefined if that takes longer than this. The work itself goes on. */
export function atMost<Result>(
  clock: Clock,
  limitMs: number,
  work: Promise<Result>,
): Promise<Result | undefined> {
  return new Promise((resolve, reject) => {
    const deadline = clock.after(limitMs, () => resolve(undefined));
    work.then(resolve, reject).then(() => deadline.cancel());
  });
}
