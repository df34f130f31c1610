import { isUtf8 } from 'node:buffer';
import * as json from './json-scan.ts';
import { createPiece, type Piece } from './piece.ts';
import { Split, type Cut } from './split.ts';
import { splitList } from './split-list.ts';
import { SplitMemory } from './split-memory.ts';

/** Members that hold a request's lists one level down: Code Assist's wrapper, and Converse's tools. */
const WRAPPERS = new Set(['request', 'toolConfig']);
/** A value shorter than this costs less in place than as a piece. */
const SHORT_VALUE = 100;

export interface SplitBody {
  root: string;
  /** Those not seen before. They must be stored, or this splitter thrown away. */
  newPieces: Piece[];
  /** Undefined when the body is no JSON object. What repeats from earlier bodies is the same object as then. */
  value?: unknown;
  /** By their decoded text, the pieces of the long strings that this body added to its conversation. */
  textPieces: Map<string, string>;
}

interface Scanned {
  value: unknown;
  end: number;
}

function splitValue(split: Split, start: number, cuts: Cut[]): Scanned {
  const { body } = split;
  if (body[start] === json.OPEN_LIST && body[json.skipSpace(body, start + 1)] === json.OPEN_OBJECT) {
    const list = splitList(split, start);
    cuts.push(...list.cuts);
    return list;
  }
  const end = json.valueEnd(body, start, () => undefined);
  if (end - start < SHORT_VALUE) return { value: split.parse(start, end), end };
  const fragment = split.fragment(start);
  cuts.push({ range: [start, end], hash: fragment.hash });
  return fragment;
}

function splitObject(split: Split, start: number, cuts: Cut[], isTop: boolean): Scanned {
  const { body } = split;
  const members: [string, unknown][] = [];
  let at = json.expect(body, start, json.OPEN_OBJECT);
  while (body[json.skipSpace(body, at)] !== json.CLOSE_OBJECT) {
    const nameStart = json.expect(body, members.length > 0 ? json.expect(body, at, json.COMMA) : at, json.QUOTE) - 1;
    const nameEnd = json.stringEnd(body, nameStart);
    const name = String(split.parse(nameStart, nameEnd));
    const valueStart = json.skipSpace(body, json.expect(body, nameEnd, json.COLON));
    const wraps = isTop && WRAPPERS.has(name) && body[valueStart] === json.OPEN_OBJECT;
    const { value, end } = wraps ? splitObject(split, valueStart, cuts, false) : splitValue(split, valueStart, cuts);
    members.push([name, value]);
    at = end;
  }
  return { value: Object.fromEntries(members), end: json.expect(body, at, json.CLOSE_OBJECT) };
}

/** For a body that is not to be split, or cannot be. */
export function keepWhole(body: Buffer): SplitBody {
  const binary = !isUtf8(body);
  const piece = createPiece(body.toString(binary ? 'base64' : 'utf8'), [], binary);
  return { root: piece.hash, newPieces: [piece], textPieces: new Map() };
}

/**
 * Cuts request bodies into pieces that join to the exact bytes, and parses them on the way.
 * What a body repeats from an earlier one is only compared: not parsed, hashed or stored again.
 */
export class Splitter {
  readonly #memory = new SplitMemory();

  split(body: Buffer): SplitBody {
    try {
      return this.#splitJson(body);
    } catch (error) {
      if (!(error instanceof SyntaxError || error instanceof RangeError)) throw error;
      return keepWhole(body);
    }
  }

  #splitJson(body: Buffer): SplitBody {
    const split = new Split(body, this.#memory);
    const cuts: Cut[] = [];
    const { value, end } = splitObject(split, 0, cuts, true);
    if (json.skipSpace(body, end) < body.length) throw new SyntaxError('text follows the object');
    const root = split.pieceAround([0, body.length], cuts);
    const texts = split.placedStrings.map(({ hash, text }) => [JSON.parse(text) as string, hash] as const);
    // SQL must be able to decode them too, and refuses half a character.
    const textPieces = new Map(texts.filter(([text]) => text.isWellFormed()));
    return { root, newPieces: split.succeed(), value, textPieces };
  }
}
