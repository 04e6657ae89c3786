/** What the page shows, as its address has it: the list at `#/`, one job at `#/ID`, and the reader's choices after a `?`. */
export interface Choices {
  /** The words that filter the jobs, or the attempts of one. */
  search?: string | undefined;
  kind?: string | undefined;
  counters?: string | undefined;
  /** The id of the attempt that is open. */
  attempt?: string | undefined;
}

export interface Route {
  /** Empty for the list. */
  job: string;
  choices: Choices;
}

export interface Choosing {
  choices: Choices;
  choose(change: Choices): void;
}

export function routeOf(hash: string): Route {
  const [, job = "", query] = /^#?\/?([^?]*)\??(.*)$/s.exec(hash) ?? [];
  return { job: decoded(job), choices: Object.fromEntries(new URLSearchParams(query)) };
}

export function hashOf(job: string, choices: Choices = {}): string {
  const query = new URLSearchParams(Object.entries(choices).filter(([, value]) => value)).toString();
  return `#/${encodeURIComponent(job)}${query && `?${query}`}`;
}

/** An address that was typed may have a lone `%`. */
function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
