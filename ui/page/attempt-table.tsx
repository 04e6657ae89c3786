import type { VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import type { AttemptRecord, JobReport } from "../../api/report.ts";
import { searchAttempts } from "./attempt-search.ts";
import { AttemptBadges } from "./badges.tsx";
import { Button, Search, Table } from "./controls.tsx";
import { headline } from "./printed.ts";
import type { Choices, Choosing } from "./route.ts";
import { attemptName, bytes, duration, isRetry, isStraggler, number } from "./words.ts";

const PAGE_ROWS = 15;

const FILTERS = new Map<string, (attempt: AttemptRecord) => unknown>([
  ["All", () => true],
  ["Maps", ({ role }) => role === "map"],
  ["Reduces", ({ role }) => role === "reduce"],
  ["Running", ({ outcome }) => outcome === "running"],
  ["Failed", ({ outcome }) => outcome === "failed"],
  ["Killed", ({ outcome }) => outcome === "killed"],
  ["Retries", isRetry],
  ["Backups", ({ isBackup }) => isBackup],
  ["Stragglers", isStraggler],
  ["With a log", ({ log }) => log],
]);

interface Measure {
  title: string;
  of(attempt: AttemptRecord): number | undefined;
  show(value: number): string;
}

interface Order {
  by: Measure;
  isAscending: boolean;
}

const TOOK: Measure = { title: "Took", of: ({ startMs, endMs }) => endMs - startMs, show: duration };
const MEASURES: Measure[] = [
  { title: "Started", of: ({ startMs }) => startMs, show: duration },
  TOOK,
  { title: "Input", of: (attempt) => attempt.bytes, show: bytes },
  { title: "Records", of: ({ records }) => records, show: number },
];

/** The timeline's attempts as text: to search and sort them, and for those who use no mouse. */
export function AttemptTable({
  report: { attempts },
  choices,
  choose,
}: Choosing & { report: JobReport }): VNode | null {
  const { search = "", kind = "All" } = choices;
  const [order, setOrder] = useState<Order>({ by: TOOK, isAscending: false });
  const [wantedPage, setPage] = useState(0);
  const [hasFocus, setHasFocus] = useState(false);
  const sorted = useMemo(() => sortedBy(attempts, order, kind), [attempts, order, kind]);
  const matches = useMemo(() => searchAttempts(sorted, search), [sorted, search]);
  const lastPage = Math.max(Math.ceil(matches.length / PAGE_ROWS) - 1, 0);
  const page = Math.min(wantedPage, lastPage);
  const from = page * PAGE_ROWS;
  const due = matches.slice(from, from + PAGE_ROWS);
  // A row that is taken away while it has the focus gets no event of that.
  const isInUse = (hasFocus && isInRow(document.activeElement)) || choices.attempt !== undefined;
  const shown = useHeldRows(due, attempts, isInUse, `${kind} ${search}`);
  if (attempts.length === 0) return null;

  const select = (change: Choices): void => {
    setPage(0);
    choose(change);
  };
  const sort = (by: Measure): void => {
    setPage(0);
    setOrder({ by, isAscending: by === order.by && !order.isAscending });
  };
  const titles = MEASURES.map((measure) => (
    <th key={measure.title} class="number" aria-sort={measure === order.by ? directionOf(order) : undefined}>
      <Button kind="link" onClick={() => sort(measure)}>
        {measure.title}
      </Button>
    </th>
  ));
  const isHeld = shown.some((attempt, index) => attempt !== due[index]);
  return (
    <section>
      <div class="spread">
        <h2>Attempts</h2>
        <div class="tools">
          <select
            aria-label="Kind of attempt"
            value={kind}
            onInput={(event) => select({ kind: event.currentTarget.value })}
          >
            {[...FILTERS.keys()].map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
          <Search
            label="Search attempts"
            hint="Task, file, pod, cause or log"
            value={search}
            onChange={(text) => select({ search: text })}
          />
          <span class="quiet">
            {due.length === 0
              ? "None"
              : `${number(from + 1)}–${number(from + due.length)} of ${number(matches.length)}`}
          </span>
          <Button onClick={() => setPage(page - 1)} isIdle={page === 0}>
            Previous
          </Button>
          <Button onClick={() => setPage(page + 1)} isIdle={page === lastPage}>
            Next
          </Button>
        </div>
      </div>
      <Table head={["Attempt", "Outcome", "Pod", "Node", ...titles, "Cause or input"]}>
        {shown.map((attempt) => (
          <Row
            key={attempt.id}
            attempt={attempt}
            onFocus={setHasFocus}
            onOpen={() => choose({ attempt: attempt.id })}
          />
        ))}
      </Table>
      {isHeld && <p class="quiet foot">The rows keep their places while one of them has the focus.</p>}
    </section>
  );
}

function directionOf({ isAscending }: Order): "ascending" | "descending" {
  return isAscending ? "ascending" : "descending";
}

function sortedBy(
  attempts: readonly AttemptRecord[],
  { by, isAscending }: Order,
  kind: string,
): AttemptRecord[] {
  const sign = isAscending ? 1 : -1;
  return attempts
    .filter(FILTERS.get(kind) ?? Boolean)
    .sort((a, b) => sign * ((by.of(a) ?? 0) - (by.of(b) ?? 0)));
}

/**
 * While `isHeld`, and until `filter` changes, the rows that were shown stay where they are, with their latest figures.
 * A row that moved would lose the focus.
 */
function useHeldRows(
  due: AttemptRecord[],
  all: readonly AttemptRecord[],
  isHeld: boolean,
  filter: string,
): AttemptRecord[] {
  const shown = useRef({ filter, rows: due });
  const before = isHeld && shown.current.filter === filter ? shown.current.rows : [];
  const kept = before.map((old) => all.find(({ id }) => id === old.id) ?? old);
  const added = due.filter(({ id }) => !before.some((old) => old.id === id));
  shown.current = { filter, rows: [...kept, ...added].slice(0, PAGE_ROWS) };
  return shown.current.rows;
}

function isInRow(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches("tr[data-attempt] *");
}

interface RowProps {
  attempt: AttemptRecord;
  onFocus(hasFocus: boolean): void;
  onOpen(): void;
}

function Row({ attempt, onFocus, onOpen }: RowProps): VNode {
  return (
    <tr
      data-attempt={attempt.id}
      onFocusIn={() => onFocus(true)}
      onFocusOut={(event) => onFocus(isInRow(event.relatedTarget))}
    >
      <td>
        <Button kind="link" onClick={onOpen}>
          {attemptName(attempt)}
        </Button>
      </td>
      <td>
        <AttemptBadges attempt={attempt} />
      </td>
      <td>{attempt.pod}</td>
      <td>{attempt.node}</td>
      {MEASURES.map(({ title, of, show }) => {
        const value = of(attempt);
        return (
          <td key={title} class="number">
            {value === undefined ? "" : show(value)}
          </td>
        );
      })}
      <td class="cut">{headline(attempt.cause ?? attempt.input)}</td>
    </tr>
  );
}
