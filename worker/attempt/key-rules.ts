import type { GroupConfig } from "../../platform/protocol/config.ts";
import { elementRules } from "../engine/sort/element-rules.ts";
import type { KeyRules } from "../engine/sort/key-rules.ts";
import { byRanges } from "../engine/sort/total-order.ts";
import { keyFieldRules } from "../key-fields/key-field-rules.ts";

/** Planning has refused a job in which these would contradict one another. */
export function keyRulesOf({ streaming, sort, cuts }: GroupConfig): KeyRules {
  const rules = { ...keyFieldRules(streaming), ...elementRules(sort) };
  const places = cuts?.map((cut) => Buffer.from(cut, "base64"));
  return places ? { ...rules, partition: byRanges(rules, places) } : rules;
}
