import * as z from "zod";
import { GROUP, KIND, PLURAL, VERSION } from "./names.ts";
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

const PRINTER_COLUMNS = [
  { name: "Phase", type: "string", jsonPath: ".status.phase" },
  { name: "Map%", type: "integer", jsonPath: ".status.map.percent" },
  { name: "Reduce%", type: "integer", jsonPath: ".status.reduce.percent" },
  { name: "Age", type: "date", jsonPath: ".metadata.creationTimestamp" },
  { name: "Message", type: "string", jsonPath: ".status.message", priority: 1 },
];

export function customResourceDefinition(): object {
  const spec = openApiSchema(specSchema);
  const openAPIV3Schema = {
    type: "object",
    description: "A MapReduce job: its input, its code, its output and the pods that run it.",
    required: ["spec"],
    properties: {
      apiVersion: { type: "string" },
      kind: { type: "string" },
      metadata: { type: "object" },
      spec: { description: "What to run.", ...spec, "x-kubernetes-validations": freezeRules(spec) },
      status: { description: "How the job stands.", ...openApiSchema(statusSchema) },
    },
    "x-kubernetes-validations": [
      {
        rule: "size(self.metadata.name) <= 63",
        message: "the name becomes a label, so it may have 63 characters at most",
      },
    ],
  };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    // Deleting a CRD deletes every job, so `helm uninstall` must leave it.
    metadata: { name: `${PLURAL}.${GROUP}`, annotations: { "helm.sh/resource-policy": "keep" } },
    spec: {
      group: GROUP,
      scope: "Namespaced",
      names: { kind: KIND, plural: PLURAL, singular: KIND.toLowerCase(), shortNames: ["mrj"] },
      versions: [
        {
          name: VERSION,
          served: true,
          storage: true,
          subresources: { status: {} },
          additionalPrinterColumns: PRINTER_COLUMNS,
          schema: { openAPIV3Schema },
        },
      ],
    },
  };
}
