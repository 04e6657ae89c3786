import type { Emitter, Product } from "../attempt/attempt.ts";
import type { RecordView } from "../engine/encoding/record.ts";

/** Where the records of a step's last stage go: into the job's output, or to later steps. */
export interface TaskOutput extends Emitter {
  readonly records: number;
  write(row: unknown, folder?: string): void;
  /** Takes a record of the shuffle as it is. */
  copy(record: RecordView): void;
  close(): Promise<Product>;
}
