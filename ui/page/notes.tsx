/** What the reader of a job's page should see first. */
import type { VNode } from "preact";
import type { JobReport } from "../../api/report.ts";
import type { JobAnswer } from "../answers.ts";
import type { Followed } from "./asking.ts";
import { Button } from "./controls.tsx";
import { plain } from "./printed.ts";
import { count } from "./words.ts";

interface NotesProps {
  answer: JobAnswer;
  /** Set once the full report was asked for. */
  full: Followed<JobAnswer> | undefined;
  onFetchFull(): void;
}

export function Notes({ answer, full, onFetchFull }: NotesProps): VNode {
  const { report, notice, hasFull } = answer;
  const { failure, message, warnings, omittedFromLoops } = report;
  const omitted = omissionsOf(report);
  const isFetching = full !== undefined && !full.answer && full.problem === undefined;
  return (
    <>
      {failure && (
        <div class="note bad">
          <strong>{failure.reason}</strong>
          <pre>{plain(failure.message)}</pre>
        </div>
      )}
      <div class="note" role="status">
        {plain(message) || undefined}
      </div>
      {warnings.map((warning) => (
        <div key={warning} class="note warning">
          <strong>Warning: </strong>
          {plain(warning)}
        </div>
      ))}
      <div class="note warning">{full?.problem ?? notice}</div>
      {omitted !== "" && (
        <div class="note">
          {`For lack of room, this report leaves out ${omitted}. `}
          {hasFull && (
            <Button onClick={onFetchFull} isIdle={isFetching}>
              {isFetching ? "Fetching the full report…" : "Fetch the full report through a short-lived pod"}
            </Button>
          )}
        </div>
      )}
      {omittedFromLoops !== undefined && (
        <div class="note">
          {`Of a loop's middle rounds, a report keeps only what stands out. This one leaves out ${count(omittedFromLoops, "attempt")}, which shows as gaps in the timeline.`}
        </div>
      )}
    </>
  );
}

function omissionsOf({ omitted }: JobReport): string {
  const kinds = [
    [omitted.attempts, "attempt"],
    [omitted.logs, "log"],
    [omitted.inputs, "input name"],
    [omitted.reducers, "smaller reducer"],
    [omitted.counters, "counter"],
  ] as const;
  return new Intl.ListFormat("en").format(
    kinds.flatMap(([amount, noun]) => (amount ? [count(amount, noun)] : [])),
  );
}
