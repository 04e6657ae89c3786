import type { VNode } from "preact";
import { type CounterRow, groupCounters } from "../../api/counters.ts";
import { Search, Table } from "./controls.tsx";
import type { Choosing } from "./route.ts";
import { number } from "./words.ts";

export function Counters({ counters, choices, choose }: Choosing & { counters: CounterRow[] }): VNode | null {
  if (counters.length === 0) return null;
  const wanted = (choices.counters ?? "").trim().toLowerCase();
  const groups = groupCounters(counters)
    .map(({ title, values }) => ({
      title,
      values: values.filter(([name]) => `${title} ${name}`.toLowerCase().includes(wanted)),
    }))
    .filter(({ values }) => values.length > 0);
  return (
    <section>
      <div class="spread">
        <h2>Counters</h2>
        <div class="tools">
          <Search
            label="Filter counters"
            hint="Group or name"
            value={choices.counters}
            onChange={(text) => choose({ counters: text })}
          />
        </div>
      </div>
      {groups.length === 0 && <p class="quiet">No counter matches.</p>}
      <div class="columns">
        {groups.map(({ title, values }) => (
          <Table
            key={title}
            head={[
              <th key="title" class="wraps" colSpan={2}>
                {title}
              </th>,
            ]}
          >
            {values.map(([name, value]) => (
              <tr key={name} class={value === 0 ? "quiet" : undefined}>
                <td class="wraps">{name}</td>
                <td class="number">{number(value)}</td>
              </tr>
            ))}
          </Table>
        ))}
      </div>
    </section>
  );
}
