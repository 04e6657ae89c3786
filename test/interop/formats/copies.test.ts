/** Random typed tables go through each pair of formats in a job with no code, and DuckDB judges what comes out. */
import fc from "fast-check";
import { expect, it } from "vitest";
import { succeed } from "../../harness/command.ts";
import { Folder } from "../../harness/folder.ts";
import { duck } from "./duck.ts";

const TABLES = 2;
const ROWS = 40;
const FORMATS = ["parquet", "csv", "jsonl", "records"];
/** An array of JSON has the rows of JSON Lines, so two targets are enough for it. */
const FEWER_TARGETS = { records: FORMATS.slice(0, 3), json: ["parquet", "jsonl"] };

const whole = (min, max) => fc.bigInt({ min, max }).map(String);
const pointed = (digits, scale) => `${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
const decimal = (digits, scale) =>
  whole(1n - 10n ** digits, 10n ** digits - 1n).map((n) =>
    n.replace(/\d+/, (all) => pointed(all.padStart(scale + 1, "0"), scale)),
  );
const instant = fc
  .date({ min: new Date("1000-01-01"), max: new Date("9999-01-01"), noInvalidDate: true })
  .map((date) => date.toISOString().slice(0, -1));
const text = fc.string({ unit: fc.constantFrom(...'ab 1,;"\\\n\té😀'), minLength: 1 });

/** A type in SQL, its values as DuckDB casts them from JSON, and the column that holds it where JSON cannot say. */
const LEAVES = [
  { sql: "BOOLEAN", values: fc.boolean(), declared: { type: "boolean" } },
  { sql: "TINYINT", values: whole(-128n, 127n), declared: { type: "int32" } },
  { sql: "UINTEGER", values: whole(0n, 2n ** 32n - 1n), declared: { type: "int64" } },
  { sql: "BIGINT", values: whole(-(2n ** 63n), 2n ** 63n - 1n), declared: { type: "int64" } },
  { sql: "FLOAT", values: fc.float({ noNaN: true, noDefaultInfinity: true }), declared: { type: "float" } },
  {
    sql: "DOUBLE",
    values: fc.double({ noNaN: true, noDefaultInfinity: true }),
    declared: { type: "double" },
  },
  { sql: "DECIMAL(9, 2)", values: decimal(9n, 2), declared: { type: "decimal", scale: 2 } },
  { sql: "VARCHAR", values: text },
  { sql: "UUID", values: fc.uuid() },
  { sql: "DATE", values: instant.map((time) => time.slice(0, 10)) },
  { sql: "TIME", values: instant.map((time) => `${time.slice(11)}123`) },
  { sql: "TIMESTAMP", values: instant.map((time) => `${time}456`) },
  { sql: "TIMESTAMPTZ", values: instant.map((time) => `${time}+02`) },
];
/** DuckDB reads a number inside JSON as a double, so this one stands only at the top. */
const LONG_DECIMAL = {
  sql: "DECIMAL(38, 10)",
  values: decimal(38n, 10),
  declared: { type: "decimal", scale: 10 },
};

const orNull = ({ values }) => fc.option(values, { freq: 6 });
const nesting = (sql, values) => ({ sql, values, declared: { type: "json" } });
const { nested } = fc.letrec((tie) => ({
  any: fc.oneof({ maxDepth: 2 }, fc.constantFrom(...LEAVES), tie("nested")),
  nested: fc.oneof(
    tie("any").map((inner) => nesting(`${inner.sql}[]`, fc.array(orNull(inner), { maxLength: 3 }))),
    tie("any").map((inner) =>
      nesting(`MAP(VARCHAR, ${inner.sql})`, fc.dictionary(text, orNull(inner), { maxKeys: 3 })),
    ),
    fc
      .tuple(tie("any"), tie("any"))
      .map(([a, b]) =>
        nesting(`STRUCT(b ${a.sql}, "7" ${b.sql})`, fc.record({ b: orNull(a), 7: orNull(b) })),
      ),
  ),
}));

const TYPES = LEAVES.length + 5;
const names = fc.uniqueArray(
  fc.oneof(fc.nat(3000).map(String), fc.stringMatching(/^[a-z][a-z ,é]{0,6}[a-z]$/)),
  {
    minLength: TYPES,
    maxLength: TYPES,
  },
);
const table = fc
  .array(nested, { minLength: 4, maxLength: 4 })
  .chain((some) =>
    fc.tuple(fc.shuffledSubarray([...LEAVES, LONG_DECIMAL, ...some], { minLength: TYPES }), names),
  )
  .chain(([types, all]) => {
    const columns = types.map((type, place) => ({ ...type, name: all[place] }));
    const row = fc.record(Object.fromEntries(columns.map((column) => [column.name, orNull(column)])));
    return fc.tuple(
      fc.constant(columns),
      fc.array(row, { minLength: ROWS, maxLength: ROWS }),
      fc.infiniteStream(fc.boolean()),
    );
  });

const isNested = ({ declared }) => declared?.type === "json";
const typesOf = (columns, typeOf) => `{${columns.map((column) => `'${column.name}': '${typeOf(column)}'`)}}`;

/** Each format as DuckDB reads it, with the table's own columns. */
function readers(columns) {
  return {
    parquet: (path) => `read_parquet('${path}/part-*')`,
    csv: (path) =>
      `read_csv('${path}/part-*', all_varchar = true, header = true, delim = ',', quote = '"', escape = '"')`,
    jsonl: (path) =>
      `read_json('${path}/part-*', format = 'newline_delimited', columns = ${typesOf(columns, () => "VARCHAR")})`,
  };
}

/** Text holds no types, so its cells are cast to the table's. An empty cell of CSV is a null. */
function cast(columns, source) {
  const cell = (column) =>
    `nullif("${column.name}"::VARCHAR, '')${isNested(column) ? "::JSON" : ""}::${column.sql}`;
  return `SELECT ${columns.map(cell)} FROM ${source}`;
}

async function copy(folder, columns, { from, to, path, isSorted }) {
  const declared = columns.map(({ name, declared = { type: "string" } }) => ({ name, ...declared }));
  const parquet = from.origin === "jsonl" && to === "parquet" ? { columns: declared } : undefined;
  const input = [{ path: from.path, format: from.format }];
  await succeed(
    { input, output: { path, format: to, parquet }, reduce: { tasks: isSorted ? 2 : 0 } },
    { folder },
  );
  return { path, format: to, origin: from.origin };
}

it.concurrent.each(fc.sample(table, TABLES))(
  "a copy keeps the types, digits and order of table %#",
  async (columns, rows, coins) => {
    const folder = Folder.temporary({
      given: rows.map((row) => JSON.stringify(row)).join("\n"),
      "parquet/_": "",
      "csv/_": "",
      "jsonl/_": "",
      "json/_": "",
    });
    const create = `CREATE TABLE t AS FROM read_json('given', columns = ${typesOf(columns, ({ sql }) => sql)});`;
    const flat = columns.map((column) =>
      isNested(column) ? `to_json("${column.name}") AS "${column.name}"` : `"${column.name}"`,
    );
    await duck(
      folder,
      `${create} COPY t TO 'parquet/part-0' (FORMAT parquet); COPY t TO 'jsonl/part-0' (FORMAT json);
       COPY t TO 'json/part-0' (FORMAT json, ARRAY true);
       COPY (SELECT ${flat} FROM t) TO 'csv/part-0' (FORMAT csv)`,
    );

    // DuckDB has no `records`, so each of its files reaches that format first, and is then copied on from there.
    const copies = [];
    const sources = FORMATS.slice(0, 3).map((format) => ({ path: format, format, origin: format }));
    sources.push({ path: "json", format: "json", origin: "jsonl" });
    for (const from of sources) {
      for (const to of FEWER_TARGETS[from.format] ?? FORMATS) {
        const made = await copy(folder, columns, {
          from,
          to,
          path: `${from.path}-${to}`,
          isSorted: coins.next().value,
        });
        (to === "records" ? sources : copies).push(made);
      }
    }

    const read = readers(columns);
    const differing = (a, b) =>
      `(SELECT count(*) FROM ((${a} EXCEPT ALL ${b}) UNION ALL (${b} EXCEPT ALL ${a})))`;
    const linesOf = (path) =>
      `SELECT unnest(split(trim(content, chr(10)), chr(10))) FROM read_text('${path}/part-*') WHERE size > 0`;
    const verdicts = copies.map(({ path, format, origin }) => {
      const source = read[format](path);
      const schema = `(SELECT list(column_name) FROM (DESCRIBE FROM ${format === "jsonl" ? `read_json('${path}/part-*', maximum_depth = 1)` : source}))`;
      const typed = (from) => `SELECT *, typeof(COLUMNS(*)) FROM ${from}`;
      let difference = differing(cast(columns, source), "FROM t");
      if (format === origin && format === "parquet") difference = differing(typed(source), typed("t"));
      if (format === origin && format === "jsonl") difference = differing(linesOf(path), linesOf(origin));
      return `SELECT '${path}', (SELECT count(*) FROM ${source}), ${difference}, ${schema}`;
    });
    const order = columns.map(({ name }) => name);
    expect(copies).toHaveLength(20);
    expect(await duck(folder, `${create} ${verdicts.join(" UNION ALL ")}`)).toEqual(
      copies.map(({ path }) => [path, ROWS, 0, order]),
    );
  },
);
