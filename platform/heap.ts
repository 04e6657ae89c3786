import { setFlagsFromString } from "node:v8";

/**
 * Without a memory limit, V8 takes the machine's memory for its own, and lets garbage grow to three times what is
 * alive. An AppMaster and a supervisor have CPU time to spare, and little memory to their name.
 */
export function keepHeapSmall(): void {
  setFlagsFromString("--heap-growing-percent=25");
  setFlagsFromString("--semi-space-growth-factor=1");
}
