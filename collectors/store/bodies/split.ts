import { isUtf8 } from 'node:buffer';
import { parseKeepingNumbers } from '../../../catalog/formats/common/json.ts';
import { valueEnd, type Range } from './json-scan.ts';
import { CHILD, hashContent, createPiece, placeBeside, type Piece } from './piece.ts';
import type { Fragment, SplitMemory } from './split-memory.ts';

/** A string this long is a piece of its own, so that it is stored once however its wrapping changes. */
const LONG_STRING = 400;
const FRAGMENT_OVERHEAD = 500;

export interface Cut {
  range: Range;
  hash: string;
}

/** The splitting of one body. `SplitMemory` is updated only once the whole body has proved to be JSON. */
export class Split {
  readonly #newPieces = new Map<string, Piece>();
  readonly #fragments = new Map<string, Fragment>();
  readonly #lessons: (() => void)[] = [];
  /** The long strings of the new fragments that were given a neighbour, each as its JSON. */
  readonly placedStrings: Pick<Piece, 'hash' | 'text'>[] = [];

  constructor(
    readonly body: Buffer,
    readonly memory: SplitMemory,
  ) {}

  #addPiece(text: string, children: string[], neighbour: string | undefined): string {
    const piece = createPiece(text, children);
    const content = piece.hash;
    const known = this.memory.pieces.get(content) ?? this.#newPieces.get(content)?.hash;
    if (known) return known;
    if (neighbour) piece.hash = placeBeside(content, neighbour);
    this.#newPieces.set(content, piece);
    return piece.hash;
  }

  /** The piece for a stretch of the body, less the cuts, which have pieces already. It lies beside the largest of them. */
  pieceAround([start, end]: Range, cuts: Cut[], neighbour?: string): string {
    let [text, at, largest] = ['', start, 0];
    for (const { range, hash } of cuts) {
      text += this.body.toString('utf8', at, range[0]) + CHILD;
      at = range[1];
      if (at - range[0] > largest) [largest, neighbour] = [at - range[0], hash];
    }
    const children = cuts.map(({ hash }) => hash);
    return this.#addPiece(text + this.body.toString('utf8', at, end), children, neighbour);
  }

  parse(start: number, end: number): unknown {
    const bytes = this.body.subarray(start, end);
    if (!isUtf8(bytes)) throw new SyntaxError('the body is not UTF-8');
    return parseKeepingNumbers(bytes.toString());
  }

  /** The value at `start`. It is parsed only if its bytes are new; otherwise it is the same object as before. */
  fragment(start: number, neighbour?: string): Fragment & { end: number } {
    const longStrings: Range[] = [];
    const end = valueEnd(this.body, start, (from, to) => to - from >= LONG_STRING && longStrings.push([from, to]));
    const digest = hashContent(this.body.subarray(start, end));
    const known = this.memory.fragments.get(digest) ?? this.#fragments.get(digest);
    if (known) return { end, ...known };
    const value = this.parse(start, end);
    const cuts = longStrings.map((range) => {
      const text = this.body.toString('utf8', ...range);
      const hash = this.#addPiece(text, [], neighbour);
      if (neighbour) this.placedStrings.push({ hash, text });
      return { range, hash };
    });
    const fragment = { value, hash: this.pieceAround([start, end], cuts, neighbour) };
    this.#fragments.set(digest, fragment);
    this.onSuccess(() => this.memory.fragments.set(digest, fragment, { size: end - start + FRAGMENT_OVERHEAD }));
    return { end, ...fragment };
  }

  onSuccess(lesson: () => void): void {
    this.#lessons.push(lesson);
  }

  succeed(): Piece[] {
    for (const lesson of this.#lessons) lesson();
    for (const [content, { hash }] of this.#newPieces) this.memory.pieces.set(content, hash);
    return [...this.#newPieces.values()];
  }
}
