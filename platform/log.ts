/** What a shell needs of a log. */
export type Log = Record<"info" | "warn" | "error", (fields: object, message: string) => void>;
