/** Fetches a split's small files from a server ahead of their turn, since each would otherwise cost a round trip or several. */
import { buffer } from "node:stream/consumers";
import { KIB } from "../../api/limits.ts";
import type { FilePiece, Piece } from "../../platform/protocol/task.ts";
import { type Source, type StorageResolver, schemeOf } from "../../storage/storage.ts";
import { readWhole } from "../../storage/whole-files.ts";

const SMALL_FILE_BYTES = 512 * KIB;
const PIECES_AHEAD = 32;

export class ReadAhead {
  readonly #pieces: readonly Piece[];
  readonly #storageFor: StorageResolver;
  /** By the place of their piece. */
  readonly #contents = new Map<number, Promise<Buffer>>();
  #next = 0;

  constructor(pieces: readonly Piece[], storageFor: StorageResolver) {
    this.#pieces = pieces;
    this.#storageFor = storageFor;
  }

  /** How to open the file of the piece at this place. The places must rise from call to call. */
  openerOf(piece: FilePiece, place: number): (position: number) => Promise<Source> {
    for (this.#next = Math.max(this.#next, place); this.#next < place + PIECES_AHEAD; this.#next++)
      this.#fetch(this.#next);
    const content = this.#contents.get(place);
    this.#contents.delete(place);
    if (content) return async (position) => sourceOf((await content).subarray(position));
    return (position) => this.#storageFor(piece.path, piece.input).open(piece, position);
  }

  /** Waits for the requests that are still under way, which must not live on into the next attempt. */
  async close(): Promise<void> {
    await Promise.allSettled(this.#contents.values());
  }

  #fetch(place: number): void {
    const piece = this.#pieces[place];
    if (!piece || "output" in piece || !isSmallAndRemote(piece)) return;
    const content = buffer(readWhole(this.#storageFor(piece.path, piece.input), piece));
    // A failure is thrown when the file's turn comes, so that it is blamed on the right one.
    content.catch(() => {});
    this.#contents.set(place, content);
  }
}

function isSmallAndRemote({ path, start, end, sizeBytes }: FilePiece): boolean {
  return Boolean(schemeOf(path)) && start === 0 && end === sizeBytes && sizeBytes <= SMALL_FILE_BYTES;
}

function sourceOf(content: Buffer): Source {
  let at = 0;
  const read = async (target: Uint8Array): Promise<number> => {
    const count = content.copy(target, 0, at);
    at += count;
    return count;
  };
  return { read, close: async () => {} };
}
