/** Kubernetes' strategic merge patch, for the lists that a pod template has. */

type Fields = Record<string, unknown>;

/** The lists that merge item by item, and the field that says which items are the same. Others are replaced. */
const MERGE_KEYS = new Map([
  ["containers", "name"],
  ["initContainers", "name"],
  ["env", "name"],
  ["volumes", "name"],
  ["volumeMounts", "mountPath"],
  ["volumeDevices", "devicePath"],
  ["ports", "containerPort"],
  ["imagePullSecrets", "name"],
  ["hostAliases", "ip"],
  ["resourceClaims", "name"],
  ["schedulingGates", "name"],
  ["topologySpreadConstraints", "topologyKey"],
]);

/** An item of these has exactly one source, so two of them cannot be blended. */
const WHOLE_ITEMS = ["env", "volumes"];

/** `null` removes a field, and `$patch` may be `delete` or `replace`. Neither argument is changed. */
export function strategicMerge(base: unknown, patch: unknown, field = ""): unknown {
  const key = MERGE_KEYS.get(field);
  if (key && Array.isArray(patch)) return mergeLists(Array.isArray(base) ? base : [], patch, field, key);
  if (!isFields(patch)) return patch === undefined ? base : patch;

  const { $patch, ...changes } = patch;
  const merged = new Map(Object.entries(isFields(base) && $patch !== "replace" ? base : {}));
  for (const [name, change] of Object.entries(changes)) {
    if (change === null || isDirective(change, "delete")) merged.delete(name);
    else if (change !== undefined) merged.set(name, strategicMerge(merged.get(name), change, name));
  }
  return Object.fromEntries(merged);
}

function mergeLists(base: unknown[], patch: unknown[], field: string, key: string): unknown[] {
  const keyOf = (item: unknown): unknown => (isFields(item) ? item[key] : undefined);
  const replacesList = (item: unknown): boolean => isDirective(item, "replace") && keyOf(item) === undefined;
  const merged = patch.some(replacesList) ? [] : [...base];
  for (const item of patch.filter((candidate) => !replacesList(candidate))) {
    const found = merged.findIndex((other) => keyOf(other) === keyOf(item));
    const at = found < 0 ? merged.length : found;
    if (isDirective(item, "delete")) merged.splice(at, 1);
    else merged[at] = strategicMerge(WHOLE_ITEMS.includes(field) ? undefined : merged[at], item);
  }
  return merged;
}

function isDirective(value: unknown, directive: string): boolean {
  return isFields(value) && value.$patch === directive;
}

function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
