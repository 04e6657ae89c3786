import * as z from "zod";
import { CRON_NAME_CHARS, cronSpecSchema, cronStatusSchema, NO_AFTER_IN_TEMPLATE } from "./cron-job.ts";
import { CRON_KIND, CRON_PLURAL, GROUP, KIND, PLURAL, VERSION } from "./names.ts";
import { SIZE_PATTERN } from "./quantity.ts";
import { MUTABLE_FIELDS, specSchema } from "./spec.ts";
import { statusSchema } from "./status.ts";

export interface OpenApiSchema {
  description?: string;
  type?: string;
  properties?: Record<string, OpenApiSchema>;
  items?: OpenApiSchema;
  additionalProperties?: OpenApiSchema | boolean;
  anyOf?: OpenApiSchema[];
  required?: string[];
  [keyword: string]: unknown;
}

interface CelRule {
  rule: string;
  message: string;
}

/** Turns zod's JSON Schema into the structural subset that a CRD allows. */
function structural(schema: OpenApiSchema): OpenApiSchema {
  const { properties, items, additionalProperties: rest, anyOf, propertyNames: _, ...result } = schema;
  if (result.maximum === Number.MAX_SAFE_INTEGER) delete result.maximum;
  if (result.minimum === Number.MIN_SAFE_INTEGER) delete result.minimum;
  // Sizes are the schema's only union.
  if (anyOf) {
    const bounds = { minimum: 1, maxLength: 32, pattern: SIZE_PATTERN.source };
    return { ...result, ...bounds, "x-kubernetes-int-or-string": true };
  }
  if (items) result.items = structural(items);
  const fields = Object.entries(properties ?? {}).map(([name, field]) => [name, structural(field)]);
  if (fields.length > 0) result.properties = Object.fromEntries(fields);
  if (typeof rest !== "object") return result;
  if (Object.keys(rest).length > 0) return { ...result, additionalProperties: structural(rest) };
  return { ...result, "x-kubernetes-preserve-unknown-fields": true };
}

export function openApiSchema(schema: z.ZodType): OpenApiSchema {
  return structural(z.toJSONSchema(schema, { target: "openapi-3.0" }) as OpenApiSchema);
}

/** One rule for each frozen field, written from the spec's root so that adding or removing it counts too. */
function freezeRules(schema: OpenApiSchema, parents: string[] = []): CelRule[] {
  return Object.entries(schema.properties ?? {}).flatMap(([name, field]) => {
    const path = [...parents, name];
    const dotted = path.join(".");
    if (MUTABLE_FIELDS.includes(dotted)) return [];
    if (MUTABLE_FIELDS.some((mutable) => mutable.startsWith(`${dotted}.`))) return freezeRules(field, path);
    // Not optional chaining, behind which the API server cannot bound the cost of a comparison.
    const isSet = (root: string): string =>
      path.map((_, depth) => `has(${root}.${path.slice(0, depth + 1).join(".")})`).join(" && ");
    const isSetNow = isSet("self");
    const wasSet = isSet("oldSelf");
    const rule = `${isSetNow} ? ${wasSet} && self.${dotted} == oldSelf.${dotted} : !(${wasSet})`;
    const message = `${dotted} cannot change; delete the job and apply it again`;
    return [{ rule, message }];
  });
}

interface Kind {
  names: { kind: string; plural: string; shortNames: string[] };
  description: string;
  spec: OpenApiSchema;
  status: OpenApiSchema;
  nameRule: CelRule;
  columns: object[];
}

const AGE = { name: "Age", type: "date", jsonPath: ".metadata.creationTimestamp" };
const PHASE = { name: "Phase", type: "string", jsonPath: ".status.phase" };
const MESSAGE = { name: "Message", type: "string", jsonPath: ".status.message", priority: 1 };

export function jobDefinition(): object {
  const spec = openApiSchema(specSchema);
  return definitionOf({
    names: { kind: KIND, plural: PLURAL, shortNames: ["mrj"] },
    description: "A MapReduce job: its input, its code, its output and the pods that run it.",
    spec: { description: "What to run.", ...spec, "x-kubernetes-validations": freezeRules(spec) },
    status: { description: "How the job stands.", ...openApiSchema(statusSchema) },
    nameRule: {
      rule: "size(self.metadata.name) <= 63",
      message: "the name becomes a label, so it may have 63 characters at most",
    },
    columns: [
      PHASE,
      { name: "Map%", type: "integer", jsonPath: ".status.map.percent" },
      { name: "Reduce%", type: "integer", jsonPath: ".status.reduce.percent" },
      AGE,
      MESSAGE,
    ],
  });
}

export function cronJobDefinition(): object {
  const spec = openApiSchema(cronSpecSchema);
  const rules: CelRule[] = [{ rule: "!has(self.jobTemplate.spec.after)", message: NO_AFTER_IN_TEMPLATE }];
  return definitionOf({
    names: { kind: CRON_KIND, plural: CRON_PLURAL, shortNames: ["mrcj"] },
    description: "Makes a MapReduceJob at each time of a schedule.",
    spec: { description: "When to run what.", ...spec, "x-kubernetes-validations": rules },
    status: { description: "How the schedule stands.", ...openApiSchema(cronStatusSchema) },
    nameRule: {
      rule: `size(self.metadata.name) <= ${CRON_NAME_CHARS}`,
      message: `each job's name adds a time to it, so it may have ${CRON_NAME_CHARS} characters at most`,
    },
    columns: [
      { name: "Schedule", type: "string", jsonPath: ".spec.schedule" },
      { name: "Timezone", type: "string", jsonPath: ".spec.timeZone" },
      PHASE,
      { name: "Last Schedule", type: "date", jsonPath: ".status.lastScheduleTime" },
      { name: "Last Success", type: "date", jsonPath: ".status.lastSuccessfulTime" },
      AGE,
      MESSAGE,
    ],
  });
}

function definitionOf({ names, description, spec, status, nameRule, columns }: Kind): object {
  const openAPIV3Schema = {
    type: "object",
    description,
    required: ["spec"],
    properties: {
      apiVersion: { type: "string" },
      kind: { type: "string" },
      metadata: { type: "object" },
      spec,
      status,
    },
    "x-kubernetes-validations": [nameRule],
  };
  const { kind, plural, shortNames } = names;
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    // Deleting a CRD deletes every object of its kind, so `helm uninstall` must leave it.
    metadata: { name: `${plural}.${GROUP}`, annotations: { "helm.sh/resource-policy": "keep" } },
    spec: {
      group: GROUP,
      scope: "Namespaced",
      names: { kind, plural, singular: kind.toLowerCase(), shortNames },
      versions: [
        {
          name: VERSION,
          served: true,
          storage: true,
          subresources: { status: {} },
          additionalPrinterColumns: columns,
          schema: { openAPIV3Schema },
        },
      ],
    },
  };
}
