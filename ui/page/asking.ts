/** How the page asks its server. */
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../api/job-error.ts";

/** No press of a button keeps the page from its news for longer. */
const PRESS_MS = 5000;

export interface Followed<Answer> {
  /** The latest, which stays while the server is away. */
  answer?: Answer | undefined;
  /** Why the latest question got none. */
  problem?: string | undefined;
}

/** Asks again and again, until an answer is the last. */
export function useFollowed<Answer>(
  path: string,
  everyMs: number,
  isLast?: (answer: Answer) => boolean,
): Followed<Answer> {
  const [followed, setFollowed] = useState<Followed<Answer>>({});
  useEffect(() => {
    const visit = new AbortController();
    const follow = async (): Promise<void> => {
      while (!visit.signal.aborted) {
        const news: Followed<Answer> = await ask<Answer>(path, visit.signal).then(
          (answer) => ({ answer }),
          (error: unknown) => ({ problem: messageOf(error) }),
        );
        await untilReleased();
        if (visit.signal.aborted) return;
        setFollowed(({ answer }) => ({ answer, ...news }));
        if (news.answer && isLast?.(news.answer)) return;
        await new Promise((resolve) => setTimeout(resolve, everyMs));
        // A hidden tab gets no frames, and so asks nothing of the cluster.
        await new Promise(requestAnimationFrame);
      }
    };
    void follow();
    return () => visit.abort();
  }, [path]);
  return followed;
}

export async function ask<Answer>(path: string, signal?: AbortSignal): Promise<Answer> {
  const response = await fetch(path, { signal }).catch(() => undefined);
  if (!response || response.status === 403)
    throw new Error("The command that served this page has ended. Run it again, and open its new address.");
  const body: unknown = await response.json();
  if (!response.ok) throw new Error((body as { error: string }).error);
  return body as Answer;
}

/** A click is lost if its target moves between the press and the release, so news waits for that. */
async function untilReleased(): Promise<void> {
  const untilMs = performance.now() + PRESS_MS;
  while (document.body.matches(":active") && performance.now() < untilMs)
    await new Promise(requestAnimationFrame);
}
