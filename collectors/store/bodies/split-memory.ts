import { LRUCache } from 'lru-cache';

/** A JSON value that has been seen before: a message, a tool, a setting. */
export interface Fragment {
  value: unknown;
  /** Its piece. */
  hash: string;
}

/** A list as it was last sent. The next request most likely starts with the same bytes. */
export interface KnownList {
  /** From the opening bracket to the end of the last element. */
  bytes: Buffer;
  /** Where each element starts and ends in `bytes`. */
  starts: number[];
  ends: number[];
  values: unknown[];
  /** The pieces of the elements, then of each layer of groups above them. */
  layers: string[][];
}

const FRAGMENT_BYTES = 8 * 2 ** 20;
const LIST_BYTES = 32 * 2 ** 20;
const PIECES_KNOWN = 30_000;
/** Conversations of one harness often open with the same message. */
const LISTS_PER_OPENING = 16;

/**
 * Copies a list's bytes, since a slice would keep the whole body alive until a full garbage collection. The buffer of
 * the `earlier` list that it extends is reused if it is large enough.
 */
function copyBytes(bytes: Buffer, earlier: Buffer | undefined, sharedBytes: number): Buffer {
  const fits = earlier !== undefined && earlier.buffer.byteLength >= bytes.length;
  const room = fits ? earlier.buffer : Buffer.allocUnsafeSlow(Math.ceil(bytes.length * (earlier ? 1.5 : 1))).buffer;
  const [copy, from] = [Buffer.from(room, 0, bytes.length), fits ? sharedBytes : 0];
  bytes.copy(copy, from, from);
  return copy;
}

/** What the splitter remembers of earlier bodies. Every piece that it names is stored, or is in the pending batch. */
export class SplitMemory {
  readonly fragments = new LRUCache<string, Fragment>({ maxSize: FRAGMENT_BYTES });
  /** By the plain hash of a piece's content, the one under which it is stored. */
  readonly pieces = new LRUCache<string, string>({ max: PIECES_KNOWN });
  readonly #byOpening = new Map<string, KnownList[]>();
  readonly #openings = new LRUCache<KnownList, string>({
    maxSize: LIST_BYTES,
    dispose: (opening, list) => {
      const others = this.lists(opening).filter((other) => other !== list);
      if (others.length > 0) this.#byOpening.set(opening, others);
      else this.#byOpening.delete(opening);
    },
  });

  /** The lists whose first element has this piece, the latest first. */
  lists(opening: string): KnownList[] {
    return this.#byOpening.get(opening) ?? [];
  }

  /** The first `sharedBytes` of the list are those of the one that it supersedes. */
  remember(opening: string, list: KnownList, supersedes: KnownList | undefined, sharedBytes: number): void {
    if (list === supersedes) return void this.#openings.get(list);
    // Two lists of one body may go on from the same one, and only the first may write over it.
    const room = supersedes && this.#openings.has(supersedes) ? supersedes.bytes : undefined;
    const outdated = supersedes ?? this.lists(opening)[LISTS_PER_OPENING - 1];
    if (outdated) this.#openings.delete(outdated);
    list.bytes = copyBytes(list.bytes, room, sharedBytes);
    // The values parsed from it stay alive too.
    const size = Math.min(list.bytes.buffer.byteLength + list.bytes.length, LIST_BYTES / 2);
    this.#openings.set(list, opening, { size });
    this.#byOpening.set(opening, [list, ...this.lists(opening)]);
  }
}
