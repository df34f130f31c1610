import { hash } from 'node:crypto';
import { merge } from '../../catalog/merge.ts';
import type { Block } from '../../schemas/block.ts';
import type { Call } from '../../schemas/call.ts';
import type { Entry } from '../../schemas/run.ts';
import type { Span } from '../analysis/run/prompt-delta.ts';
import type { LoggedStep, RunLog } from '../analysis/run/run-log.ts';

/** A step's blocks as they are stored. Each text stands once in a run, in the first step that had it. */
interface StepRow {
  /** The table keeps it as JSON text. */
  prompt: StoredPrompt;
  texts: string[];
  /** By its place in `texts` from 1, the piece of the raw request that holds a text. That place is left empty. */
  text_pieces: Record<number, string>;
}

/** An entry with no `block` is the base prompt's entry of that id, with a new size. */
type StoredEntry = Omit<Entry, 'block'> & { block?: Block };

/** In its blocks, each text is replaced by its id. */
interface StoredPrompt {
  base?: string;
  delta: (Span | StoredEntry)[];
  output: Block[];
}

function textId(text: string): string {
  return hash('sha256', text, 'base64url').slice(0, 12);
}

function mapTexts(block: Block, convert: (text: string) => string): Block {
  const description = block.tool?.description;
  const tool = description === undefined ? block.tool : { ...block.tool, description: convert(description) };
  const text = convert(block.text);
  return merge(block, tool ? { text, tool } : { text });
}

/**
 * By id, the entries that a delta may store as a new size alone: the base prompt's, after the prefix that it copies.
 */
function resizable(base: LoggedStep | undefined, [first]: readonly unknown[]): Map<number, Entry> {
  const copied = Array.isArray(first) && first[0] === 0 ? Number(first[1]) : 0;
  const entries = base?.prompt().slice(copied) ?? [];
  return new Map(entries.map((entry) => [entry.id, entry]));
}

/** Call it once for each step, while the step is recent. */
export function encodeStep(run: RunLog, step: LoggedStep, textPieces?: ReadonlyMap<string, string>): StepRow {
  const stored = run.storedTextIds;
  const texts: string[] = [];
  const inPieces: StepRow['text_pieces'] = {};
  const encodeBlock = (block: Block): Block =>
    mapTexts(block, (text) => {
      const id = textId(text);
      if (stored.has(id)) return id;
      stored.add(id);
      const piece = textPieces?.get(text);
      texts.push(piece ? '' : text);
      if (piece) inPieces[texts.length] = piece;
      return id;
    });
  const earlier = resizable(step.base, step.delta);
  const encodeEntry = ({ block, answers, ...size }: Entry): StoredEntry =>
    earlier.get(size.id)?.block === block
      ? size
      : merge(size, { block: encodeBlock(block), answers: answers && encodeBlock(answers) });
  const delta = step.delta.map((item) => (Array.isArray(item) ? item : encodeEntry(item)));
  const prompt: StoredPrompt = { base: step.base?.call.id, delta, output: step.output.map(encodeBlock) };
  return { prompt, texts, text_pieces: inPieces };
}

/** Fills an empty run with its stored steps, which must come in order. */
export function decodeSteps(run: RunLog, rows: { call: Call; prompt: string }[], runTexts: string[]): void {
  const texts = new Map(runTexts.map((text) => [textId(text), text]));
  for (const id of texts.keys()) run.storedTextIds.add(id);
  const blocks = new Map<string, Block>();
  const decodeBlock = (stored: Block): Block => {
    const identity = JSON.stringify(stored);
    const block = blocks.get(identity) ?? mapTexts(stored, (id) => texts.get(id) ?? '');
    blocks.set(identity, block);
    return block;
  };
  for (const { call, prompt } of rows) {
    const stored = JSON.parse(prompt) as StoredPrompt;
    const base = run.step(stored.base);
    const earlier = resizable(base, stored.delta);
    const decodeEntry = ({ block, answers, ...size }: StoredEntry): Entry => {
      if (block) return { ...size, block: decodeBlock(block), ...(answers && { answers: decodeBlock(answers) }) };
      const resized = earlier.get(size.id);
      if (!resized) throw new Error(`call ${call.id} resizes a block that its run does not hold`);
      return { ...resized, ...size };
    };
    const delta = stored.delta.map((item) => (Array.isArray(item) ? item : decodeEntry(item)));
    run.restore({ call, base, output: stored.output.map(decodeBlock) }, delta);
  }
}
