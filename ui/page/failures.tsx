import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { AttemptRecord } from "../../api/report.ts";
import { AttemptLog } from "./attempt-details.tsx";
import { Button } from "./controls.tsx";
import { type FailureKind, failureKindsOf } from "./failure-kinds.ts";
import { headline, plain } from "./printed.ts";
import { attemptName, count } from "./words.ts";

const MAX_KINDS = 20;
const OPEN_KINDS = 3;

interface Opening {
  onOpen(attempt: AttemptRecord): void;
}

export function Failures({ attempts, onOpen }: Opening & { attempts: AttemptRecord[] }): VNode | null {
  const kinds = useMemo(() => failureKindsOf(attempts), [attempts]);
  if (kinds.length === 0) return null;
  return (
    <section>
      <h2>Failures</h2>
      {kinds.slice(0, MAX_KINDS).map((kind, index) => (
        <Kind key={kind[0].id} kind={kind} startsOpen={index < OPEN_KINDS} onOpen={onOpen} />
      ))}
      {kinds.length > MAX_KINDS && (
        <p class="quiet">{`The table of attempts has ${count(kinds.length - MAX_KINDS, "more kind")}.`}</p>
      )}
    </section>
  );
}

function Kind({ kind, startsOpen, onOpen }: Opening & { kind: FailureKind; startsOpen: boolean }): VNode {
  // It never changes, so the element is left as the reader has set it.
  const [open] = useState(startsOpen);
  const latest = kind.at(-1) ?? kind[0];
  const nodes = new Set(kind.map(({ node }) => node)).size;
  const isAlike = kind.every(({ cause }) => headline(cause) === headline(latest.cause));
  const times = `${count(kind.length, "time")}${isAlike ? "" : " with various numbers"}`;
  return (
    <details open={open}>
      <summary>
        {headline(latest.cause)}{" "}
        <span class="quiet">{`${times}, on ${nodes === 1 ? latest.node : count(nodes, "node")}`}</span>
      </summary>
      <p class="wraps">
        {"The latest: "}
        <Button kind="link" onClick={() => onOpen(latest)}>
          {attemptName(latest)}
        </Button>
        {` in ${latest.pod}`}
      </p>
      <pre class="cause">{plain(latest.cause)}</pre>
      <AttemptLog attempt={latest} />
    </details>
  );
}
