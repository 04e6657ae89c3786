import { Fragment, type VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { AttemptRecord } from "../../api/report.ts";
import { isSameTask } from "../../platform/report/analysis.ts";
import { AttemptBadges } from "./badges.tsx";
import { Button } from "./controls.tsx";
import { plain } from "./printed.ts";
import type { Choosing } from "./route.ts";
import { attemptName, bytes, count, duration } from "./words.ts";

export function AttemptFacts({ attempt }: { attempt: AttemptRecord }): VNode {
  const { pod, node, startMs, endMs, waitedMs, percent, input, records, outcome } = attempt;
  const atLeast = outcome === "succeeded" ? "" : "at least ";
  const facts = {
    Pod: `${pod} on ${node}`,
    Started: `after ${duration(startMs)}`,
    Took:
      duration(endMs - startMs) +
      (waitedMs ? `, of which ${duration(waitedMs)} before the last map was done` : ""),
    Progress: percent === undefined ? undefined : `${percent}%`,
    Input: input,
    Read:
      records === undefined
        ? undefined
        : `${bytes(attempt.bytes ?? 0)}, ${atLeast}${count(records, "record")}`,
  };
  return (
    <dl>
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}

export function AttemptLog({ attempt: { log, outcome } }: { attempt: AttemptRecord }): VNode {
  if (log === undefined)
    return (
      <p class="quiet">
        {outcome === "running" ? "The report has no log of it yet." : "The report has no log of it."}
      </p>
    );
  return (
    <>
      <h3>{outcome === "running" ? "The end of its log so far" : "The end of its log"}</h3>
      <pre class="log">{plain(log)}</pre>
    </>
  );
}

/** All that is known of the attempt that the address names, with a way to the others of its task. */
export function AttemptDialog({
  attempts,
  choices,
  choose,
}: Choosing & { attempts: AttemptRecord[] }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = choices.attempt;
  useLayoutEffect(() => {
    if (id === undefined) dialog.current?.close();
    else if (!dialog.current?.open) dialog.current?.showModal();
  }, [id]);
  const close = (): void => dialog.current?.close();
  const attempt = id === undefined ? undefined : attempts.find((each) => each.id === id);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: The click is on the backdrop, and Escape does the same.
    <dialog
      ref={dialog}
      aria-labelledby="attempt-title"
      // The event comes late, and by then another attempt may be open.
      onClose={({ currentTarget }) => currentTarget.open || choose({ attempt: undefined })}
      onClick={({ target }) => target === dialog.current && close()}
    >
      {id !== undefined && (
        <div>
          <div class="spread">
            <h2 id="attempt-title" class="wraps">
              {attempt ? attemptName(attempt) : id} {attempt && <AttemptBadges attempt={attempt} />}
            </h2>
            <Button onClick={close}>Close</Button>
          </div>
          {attempt ? (
            <Details
              attempt={attempt}
              attempts={attempts}
              onOpen={(other) => choose({ attempt: other.id })}
            />
          ) : (
            <p class="quiet">This report does not list such an attempt.</p>
          )}
        </div>
      )}
    </dialog>
  );
}

interface DetailsProps {
  attempt: AttemptRecord;
  attempts: AttemptRecord[];
  onOpen(attempt: AttemptRecord): void;
}

function Details({ attempt, attempts, onOpen }: DetailsProps): VNode {
  const { cause, outcome, otherInputs } = attempt;
  // The open one stays among them, so that the button which opened it keeps the focus.
  const ofTask = attempts.filter((other) => isSameTask(other, attempt));
  return (
    <>
      <AttemptFacts attempt={attempt} />
      {otherInputs && (
        <details>
          <summary>Its other files</summary>
          <pre class="log">{otherInputs.join("\n")}</pre>
        </details>
      )}
      {cause !== undefined && (
        <pre class="cause">{plain(outcome === "killed" ? `Killed: ${cause}` : cause)}</pre>
      )}
      <AttemptLog attempt={attempt} />
      {ofTask.length > 1 && (
        <div class="tools">
          {ofTask.map((other) => (
            <Button key={other.id} onClick={() => onOpen(other)} isIdle={other === attempt}>
              {`Attempt ${other.number}: ${other.outcome}`}
            </Button>
          ))}
        </div>
      )}
    </>
  );
}
