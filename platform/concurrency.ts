const CALLS_AT_ONCE = 32;

/**
 * Makes a call for each item, several at a time, since each may be a trip to a server. After a failure it starts
 * no more, and throws only when the others have ended.
 */
export async function mapAtOnce<Item, Result>(
  items: readonly Item[],
  call: (item: Item) => Promise<Result>,
  width: number = CALLS_AT_ONCE,
): Promise<Result[]> {
  const results: Result[] = [];
  const errors: unknown[] = [];
  const queue = items.entries();
  const work = async (): Promise<void> => {
    for (const [index, item] of queue) if (errors.length === 0) results[index] = await call(item);
  };
  const lanes = Array.from({ length: width }, () => work().catch((error: unknown) => errors.push(error)));
  await Promise.all(lanes);
  if (errors.length > 0) throw errors[0];
  return results;
}
