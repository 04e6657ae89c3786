import type { TimeUnit } from "../../engine/encoding/column.ts";

export const UNIT_DIGITS: Record<TimeUnit, number> = { MILLIS: 3, MICROS: 6, NANOS: 9 };
export const DAY_MS = 86_400_000;
/** DuckDB and PostgreSQL store infinity as the largest number. */
export const ENDLESS: { days: number; ticks: bigint } = { days: 2 ** 31 - 1, ticks: 2n ** 63n - 1n };
export const DAY_NANOS: bigint = BigInt(DAY_MS) * 1_000_000n;
/** The Julian day of 1970-01-01. */
export const JULIAN_EPOCH = 2_440_588n;
