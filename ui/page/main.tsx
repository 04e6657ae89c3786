import { render, type VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { JobListPage } from "./job-list.tsx";
import { JobPage } from "./job-view.tsx";
import { type Choices, hashOf, routeOf } from "./route.ts";

function Page(): VNode {
  const [{ job, choices }, setRoute] = useState(() => routeOf(location.hash));
  const follow = (): void => setRoute(routeOf(location.hash));
  useLayoutEffect(() => addEventListener("hashchange", follow), []);
  // A choice is no new entry of the history, so Back leaves the view and finds the one before as it was left.
  const choose = (change: Choices): void => {
    const current = routeOf(location.hash);
    history.replaceState(null, "", hashOf(current.job, { ...current.choices, ...change }));
    follow();
  };
  return (
    <>
      <header>
        <nav>
          <img src="page.svg" alt="" />
          <strong>MapReduce</strong>
          <a href={hashOf("")}>All jobs</a>
        </nav>
      </header>
      <main>
        {job === "" ? (
          <JobListPage choices={choices} choose={choose} />
        ) : (
          <JobPage key={job} id={job} choices={choices} choose={choose} />
        )}
      </main>
    </>
  );
}

render(<Page />, document.body);
