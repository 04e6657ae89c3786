import { type ColumnMetaData, parquetMetadata, parquetSchema, type SchemaTree } from "hyparquet";
import { type AttemptError, PermanentError } from "../../../../api/job-error.ts";
import { LIMITS } from "../../../../api/limits.ts";
import { damaged } from "../../damage.ts";
import { HEAD_BYTES, wrongFormat } from "../../file-kind.ts";
import type { Ranges } from "../../ranges.ts";
import { ARROW_SCHEMA_KEY } from "../arrow-schema.ts";

export const NAME = "Parquet file";
const MAGIC = "PAR1";
/** The footer's length, and the magic again. */
const TAIL_BYTES = 8;

/** One leaf column of one row group. */
export interface Chunk {
  start: number;
  sizeBytes: number;
  meta: ColumnMetaData;
}

export interface Group {
  start: number;
  /** How many rows of the file come before it. */
  firstRow: number;
  rows: number;
  chunks: Chunk[];
}

export interface Footer {
  columns: SchemaTree[];
  groups: Group[];
  arrowSchema: string | undefined;
}

export async function readFooter(ranges: Ranges, sizeBytes: number): Promise<Footer> {
  const tail = await ranges.read(Math.max(sizeBytes - TAIL_BYTES, 0), Math.min(sizeBytes, TAIL_BYTES));
  if (tail.toString("latin1", 4) !== MAGIC) {
    throw await whyNoFooter(await ranges.read(0, Math.min(sizeBytes, HEAD_BYTES)));
  }
  const footerBytes = tail.readUInt32LE() + TAIL_BYTES;
  if (footerBytes > Math.min(sizeBytes, LIMITS.recordBytes)) throw damaged(NAME, "its footer is too long");
  const { buffer } = await ranges.read(sizeBytes - footerBytes, footerBytes);
  try {
    return parseFooter(buffer, sizeBytes - footerBytes);
  } catch (error) {
    throw damaged(NAME, error);
  }
}

async function whyNoFooter(head: Buffer): Promise<AttemptError> {
  const magic = head.toString("latin1", 0, 4);
  if (magic === "PARE") return new PermanentError(`the ${NAME} is encrypted. Decrypt it first.`);
  return magic === MAGIC ? damaged(NAME, "its end is missing") : wrongFormat(NAME, head);
}

function parseFooter(buffer: ArrayBuffer, dataEnd: number): Footer {
  const metadata = parquetMetadata(buffer, { geoparquet: false });
  const groups: Group[] = [];
  let firstRow = 0;
  let lastEnd = 0;
  for (const group of metadata.row_groups.filter(({ num_rows }) => num_rows > 0)) {
    const chunks = group.columns.map(({ meta_data: meta, file_path, crypto_metadata }) => {
      if (!meta || file_path || crypto_metadata) {
        throw new PermanentError(
          `the ${NAME} has encrypted columns, or keeps them in other files. Write it again without.`,
        );
      }
      // Some writers put a zero where there is no dictionary.
      const starts = [meta.data_page_offset, meta.dictionary_page_offset].map(Number).filter((at) => at > 0);
      const chunk = { start: Math.min(...starts), sizeBytes: Number(meta.total_compressed_size), meta };
      lastEnd = Math.max(lastEnd, chunk.start + chunk.sizeBytes);
      return chunk;
    });
    chunks.sort((a, b) => a.start - b.start);
    groups.push({ start: chunks[0]?.start ?? 0, firstRow, rows: Number(group.num_rows), chunks });
    firstRow += Number(group.num_rows);
  }
  if (!(lastEnd <= dataEnd)) throw new Error("a column lies outside the file");
  const arrowSchema = metadata.key_value_metadata?.find(({ key }) => key === ARROW_SCHEMA_KEY)?.value;
  return { columns: parquetSchema(metadata).children, groups, arrowSchema };
}
