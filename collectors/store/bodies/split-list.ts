import { CLOSE_LIST, COMMA, expect, skipSpace, type Range } from './json-scan.ts';
import type { Cut, Split } from './split.ts';
import type { KnownList } from './split-memory.ts';

/** Each four elements make a piece, and each four of those another, so a list of any length is a few pieces. */
const FAN_OUT = 4;
const MOST_ELEMENTS = 200_000;
/** A harness rewrites its last few messages, to move a cache marker for one. */
const REWRITTEN_TAIL = 8;
/**
 * The elements after this one are stored beside it, so that a conversation is read from one place on disk. Those before
 * it, such as a system prompt, are common to many conversations.
 */
const ANCHOR = 3;

/** How many leading elements of `known` the list at `start` repeats byte for byte. Each byte is compared about once. */
function sharedElements(body: Buffer, start: number, known: KnownList): number {
  let [shared, limit] = [0, known.ends.length];
  while (shared < limit) {
    const trial = Math.ceil((shared + limit) / 2);
    const [from, to] = [known.ends[shared - 1] ?? 0, known.ends[trial - 1] ?? 0];
    const repeats = start + to <= body.length && known.bytes.compare(body, start + from, start + to, from, to) === 0;
    if (repeats) shared = trial;
    else limit = trial - 1;
  }
  // A number has no closing character, so its digits may go on.
  return typeof known.values[shared - 1] === 'number' ? shared - 1 : shared;
}

function bestMatch(body: Buffer, start: number, lists: KnownList[]): { known?: KnownList; shared: number } {
  let best: { known?: KnownList; shared: number } = { shared: 0 };
  for (const known of lists) {
    const shared = sharedElements(body, start, known);
    if (shared > best.shared) best = { known, shared };
  }
  return best;
}

/** Pieces `from` to `to` of a layer, placed in the body whose list opens at `start`. */
function layerCuts(
  { starts, ends, layers }: KnownList,
  start: number,
  depth: number,
  from: number,
  to?: number,
): Cut[] {
  const width = FAN_OUT ** depth;
  return (layers[depth] ?? []).slice(from, to).map((hash, offset) => {
    const first = (from + offset) * width;
    return { hash, range: [start + (starts[first] ?? 0), start + (ends[first + width - 1] ?? 0)] };
  });
}

function joined(split: Split, cuts: Cut[]): Cut {
  const range: Range = [cuts[0]?.range[0] ?? 0, cuts.at(-1)?.range[1] ?? 0];
  return { range, hash: split.pieceAround(range, cuts) };
}

/** Only whole groups become pieces, so a list that grows never stores a piece that the next step outdates. */
function addLayers(split: Split, start: number, list: KnownList, known: KnownList | undefined, shared: number): void {
  for (let depth = 1; FAN_OUT ** depth <= list.values.length; depth++) {
    const layer = known?.layers[depth]?.slice(0, Math.floor(shared / FAN_OUT ** depth)) ?? [];
    while (layer.length < Math.floor(list.values.length / FAN_OUT ** depth)) {
      const from = layer.length * FAN_OUT;
      layer.push(joined(split, layerCuts(list, start, depth - 1, from, from + FAN_OUT)).hash);
    }
    list.layers.push(layer);
  }
}

/** The fewest pieces that cover the list: of each layer, those that are in no group. */
function coveringCuts(list: KnownList, start: number): Cut[] {
  const byLayer = list.layers.map((layer, depth) =>
    layerCuts(list, start, depth, layer.length - (layer.length % FAN_OUT)),
  );
  return byLayer.reverse().flat();
}

/** Splits the list of objects that opens at `start`. */
export function splitList(split: Split, start: number): { value: unknown[]; cuts: Cut[]; end: number } {
  const { body, memory } = split;
  const opening = split.fragment(skipSpace(body, start + 1)).hash;
  const { known, shared } = bestMatch(body, start, memory.lists(opening));
  const head = <Item>(items: Item[] | undefined): Item[] => items?.slice(0, shared) ?? [];
  const [starts, ends, values] = [head(known?.starts), head(known?.ends), head(known?.values)];
  const hashes = head(known?.layers[0]);

  let at = start + (ends.at(-1) ?? 1);
  while (body[skipSpace(body, at)] !== CLOSE_LIST) {
    if (values.length === MOST_ELEMENTS) throw new RangeError('the list is too long to split');
    const elementStart = skipSpace(body, values.length > 0 ? expect(body, at, COMMA) : at);
    const { value, hash, end } = split.fragment(elementStart, hashes[ANCHOR]);
    starts.push(elementStart - start);
    ends.push(end - start);
    values.push(value);
    hashes.push(hash);
    at = end;
  }

  const isRepeat = known?.values.length === shared && values.length === shared;
  const list = isRepeat ? known : { bytes: body.subarray(start, at), starts, ends, values, layers: [hashes] };
  if (!isRepeat) addLayers(split, start, list, known, shared);
  const goesOn = known && shared > known.values.length / 2 && known.values.length - shared <= REWRITTEN_TAIL;
  split.onSuccess(() => memory.remember(opening, list, goesOn ? known : undefined, ends[shared - 1] ?? 0));
  const cover = coveringCuts(list, start);
  // A list that does not change, such as the tools, is worth one piece for all of it.
  const cuts = isRepeat && cover.length > 1 ? [joined(split, cover)] : cover;
  return { value: list.values, cuts, end: expect(body, at, CLOSE_LIST) };
}
