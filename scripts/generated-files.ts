import { stringify } from "yaml";
import { cronJobDefinition, jobDefinition, type OpenApiSchema, openApiSchema } from "../api/crd.ts";
import { cronSpecSchema, cronStatusSchema } from "../api/cron-job.ts";
import { specSchema } from "../api/spec.ts";
import { statusSchema } from "../api/status.ts";

const NOTICE = "Generated from api/ by `npm run generate`. Do not edit.";

/** These have the fields that the job's have, which are listed once. */
const AS_THE_JOBS = ["module", "map", "reduce", "sort", "streaming"]
  .map((field) => `steps[].${field}`)
  .concat("jobTemplate.spec");

/** Each file that is made from the schemas, by its path. */
export function generatedFiles(): Record<string, string> {
  const [job, cronJob] = [jobDefinition(), cronJobDefinition()].map(
    (definition) => `# ${NOTICE}\n${stringify(definition, { aliasDuplicateObjects: false, lineWidth: 110 })}`,
  ) as [string, string];
  return {
    "crds/mapreducejobs.yaml": job,
    "crds/mapreducecronjobs.yaml": cronJob,
    // Among the templates, because Helm never upgrades a chart's crds/ folder.
    "charts/mapreduce-operator/templates/crd.yaml": job,
    "charts/mapreduce-operator/templates/cron-crd.yaml": cronJob,
    "docs/spec.md": specPage(),
  };
}

function specPage(): string {
  const table = (schema: OpenApiSchema): string[] => [
    "| Field | Type | Meaning |",
    "|---|---|---|",
    ...rows(schema),
  ];
  const { runtime: _, ...status } = openApiSchema(statusSchema).properties ?? {};
  return [
    `<!-- ${NOTICE} -->`,
    "# The fields of a MapReduceJob",
    "",
    "`apiVersion: mapreduce.dev/v1alpha1`, `kind: MapReduceJob`, short name `mrj`. Only `input` and `output` are",
    "required. Once a job is made, only `suspend`, `maxPods`, the deadline and the time to live can change.",
    "",
    "## spec",
    "",
    ...table(openApiSchema(specSchema)),
    "",
    "## status",
    "",
    ...table({ properties: status }),
    "",
    "# The fields of a MapReduceCronJob",
    "",
    "`kind: MapReduceCronJob`, short name `mrcj`. `schedule` and `jobTemplate` are required, and every field can change.",
    "Each entry of `timeVars` has a `format` and may have an `offset`, as [schedules.md](schedules.md#variables-from-the-time) explains.",
    "",
    "## Its spec",
    "",
    ...table(openApiSchema(cronSpecSchema)),
    "",
    "## Its status",
    "",
    ...table(openApiSchema(cronStatusSchema)),
    "",
  ].join("\n");
}

function rows({ properties = {} }: OpenApiSchema, prefix = ""): string[] {
  return Object.entries(properties).flatMap(([name, field]) => {
    if (field.description === undefined) return [];
    const path = `${prefix}${name}${field.items ? "[]" : ""}`;
    const row = `| \`${path}\` | ${typeOf(field)} | ${field.description} |`;
    return AS_THE_JOBS.includes(path) ? [row] : [row, ...rows(field.items ?? field, `${path}.`)];
  });
}

function typeOf(field: OpenApiSchema): string {
  if (Array.isArray(field.enum)) return field.enum.map((value) => `\`${value}\``).join(", ");
  return field.items?.type ?? field.type ?? "size";
}
