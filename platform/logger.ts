import { destination, type Logger, pino, stdTimeFunctions } from "pino";

export type { Logger };

/** JSON lines on standard output, written at once so that a process may exit right after its last one. */
export function createLogger(fields: Record<string, string | number>): Logger {
  const options = {
    base: fields,
    level: process.env.MAPREDUCE_LOG_LEVEL ?? "info",
    timestamp: stdTimeFunctions.isoTime,
    formatters: { level: (level: string) => ({ level }) },
  };
  return pino(options, destination({ sync: true }));
}
