/** The plain elements that several parts of the page use. */
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";

interface ButtonProps {
  onClick(): void;
  kind?: "link";
  /** A button that is disabled would lose the focus, so this one only says so, and does nothing. */
  isIdle?: boolean;
  children: ComponentChildren;
}

export function Button({ onClick, kind, isIdle, children }: ButtonProps): VNode {
  return (
    <button type="button" class={kind} aria-disabled={isIdle} onClick={isIdle ? undefined : onClick}>
      {children}
    </button>
  );
}

interface SearchProps {
  label: string;
  hint: string;
  value: string | undefined;
  onChange(value: string): void;
}

export function Search({ label, hint, value = "", onChange }: SearchProps): VNode {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={hint}
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}

interface TableProps {
  /** A string is the title of a column of text. */
  head: (string | VNode)[];
  children: ComponentChildren;
}

export function Table({ head, children }: TableProps): VNode {
  return (
    <div class="scrolls">
      <table>
        <thead>
          <tr>{head.map((title) => (typeof title === "string" ? <th key={title}>{title}</th> : title))}</tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

export function numberTitles(...titles: string[]): VNode[] {
  return titles.map((title) => (
    <th key={title} class="number">
      {title}
    </th>
  ));
}

/** What stands in for an answer, or says why the one that is shown is old. */
export function Waiting({ problem, hasAnswer }: { problem: string | undefined; hasAnswer: boolean }): VNode {
  return (
    <>
      <div class="note bad" role="alert">
        {problem}
      </div>
      {!hasAnswer && problem === undefined && <p class="quiet">Loading…</p>}
    </>
  );
}

export function useTitle(title: string): void {
  useLayoutEffect(() => {
    document.title = `${title} · MapReduce`;
  }, [title]);
}
