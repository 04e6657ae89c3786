import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../api/job-error.ts";
import type { AttemptRecord } from "../../api/report.ts";
import type { JobAnswer } from "../answers.ts";
import { ask, type Followed, useFollowed } from "./asking.ts";
import { AttemptDialog } from "./attempt-details.tsx";
import { AttemptTable } from "./attempt-table.tsx";
import { shownPhase } from "./badges.tsx";
import { useTitle, Waiting } from "./controls.tsx";
import { Counters } from "./counters.tsx";
import { Failures } from "./failures.tsx";
import { LoopCurve } from "./loop-curve.tsx";
import { Notes } from "./notes.tsx";
import { Heading, Spreads, Tiles } from "./overview.tsx";
import { ReducerChart } from "./reducer-chart.tsx";
import type { Choosing } from "./route.ts";
import { Checkpoint, Steps } from "./steps.tsx";
import { Timeline } from "./timeline.tsx";

const EVERY_MS = 1000;

export function JobPage({ id, choices, choose }: Choosing & { id: string }): VNode {
  const path = `jobs/${encodeURIComponent(id)}`;
  const { answer: latest, problem } = useFollowed<JobAnswer>(path, EVERY_MS, ({ isFinal }) => isFinal);
  /** Empty while the full report is on its way. */
  const [full, setFull] = useState<Followed<JobAnswer>>();
  const answer = full?.answer ?? latest;
  const phase = answer && shownPhase(answer.report.phase, problem !== undefined);
  useTitle(answer ? `${answer.report.name}: ${phase}` : id);
  const fetchFull = (): void => {
    setFull({});
    ask<JobAnswer>(`${path}?full`).then(
      (whole) => setFull({ answer: whole }),
      (error: unknown) => setFull({ problem: messageOf(error) }),
    );
  };
  return (
    <>
      <Waiting problem={problem} hasAnswer={answer !== undefined} />
      {answer && phase && (
        <>
          <Heading answer={answer} phase={phase} />
          <Notes answer={answer} full={full} onFetchFull={fetchFull} />
          <Sections answer={answer} choices={choices} choose={choose} />
        </>
      )}
    </>
  );
}

function Sections({ answer: { report }, choices, choose }: Choosing & { answer: JobAnswer }): VNode {
  const { attempts, loops = [] } = report;
  const open = ({ id }: AttemptRecord): void => choose({ attempt: id });
  return (
    <>
      <Tiles report={report} />
      <div class="pair">
        <Steps report={report} />
        {loops.map((loop) => (
          <LoopCurve key={loop.step} loop={loop} />
        ))}
        <Checkpoint report={report} />
      </div>
      <Timeline report={report} onOpen={open} />
      <div class="pair">
        <ReducerChart report={report} />
        <Spreads report={report} />
      </div>
      <Failures attempts={attempts} onOpen={open} />
      <AttemptTable report={report} choices={choices} choose={choose} />
      <Counters counters={report.counters} choices={choices} choose={choose} />
      <AttemptDialog attempts={attempts} choices={choices} choose={choose} />
    </>
  );
}
