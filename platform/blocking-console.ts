/** Node has no public way to ask for this, though it does the same itself for a terminal. */
interface WithHandle {
  _handle?: { setBlocking?(isBlocking: boolean): void };
}

/**
 * Makes a write to the console wait for its reader. Node would queue all that a pipe does not take at once,
 * without bound. A console that is a file has no handle, and its writes wait already.
 */
export function makeConsoleBlocking(): void {
  for (const stream of [process.stdout, process.stderr]) (stream as WithHandle)._handle?.setBlocking?.(true);
}
