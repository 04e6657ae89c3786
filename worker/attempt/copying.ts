/** Rows that reach a step's result without passing through a module keep their digits, their order and their types. */
import type { Attempt } from "./attempt.ts";

/** Whether the step's maps make rows without a module: they pass on those that they read, or a command prints them. */
export function mapsMakeRows(attempt: Attempt): boolean {
  const { config } = attempt;
  if (config.commands.map) return config.streaming.map?.output === "jsonl";
  return !attempt.has("map") && !attempt.has("mapBatch") && config.readsRows;
}

/** Whether a module gets the values that the step's maps emit. */
export function isReducedByModule(attempt: Attempt): boolean {
  return attempt.config.reducers > 0 && (attempt.has("reduce") || attempt.has("combine"));
}

/** Whether the step's result may hold such rows. */
export function copiesRows(attempt: Attempt): boolean {
  const { commands, streaming, reducers } = attempt.config;
  if (reducers > 0 && commands.reduce) return streaming.reduce?.output === "jsonl";
  return mapsMakeRows(attempt) && !isReducedByModule(attempt);
}
