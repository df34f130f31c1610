import { parseJson } from '../../../catalog/formats/common/json.ts';
import type { Block } from '../../../schemas/block.ts';

/** Shorter text turns up in unrelated conversations by chance. */
const TELLING_LENGTH = 16;
const DISTINCTIVE_LENGTH = 120;
const MAX_PASSAGES = 32;
const PASSAGE_LENGTH = 200;
const MAX_ARGUMENT_DEPTH = 4;
const BREAKS = /\n|<\/?[\w-]{1,40}>|[.!?] |[。！？]/;

function stringsIn(value: unknown, depth: number): string[] {
  if (typeof value === 'string') return [value.trim()];
  if (typeof value !== 'object' || value === null || depth === 0) return [];
  return Object.values(value).flatMap((inner) => stringsIn(inner, depth - 1));
}

/** The strings in a block that is JSON, as a tool call's arguments are. Any other text is one string. */
export function jsonStrings({ text }: Block): string[] {
  const parsed = parseJson(text);
  return parsed === undefined ? [text.trim()] : stringsIn(parsed, MAX_ARGUMENT_DEPTH);
}

/** Words, as against a path or an identifier. Some scripts have no spaces. */
export function isProse(text: string): boolean {
  return text.length >= TELLING_LENGTH && /[ \u0e00-\u9fff]/.test(text);
}

/** Whether no other conversation would have this block in an answer. */
export function isDistinctive({ kind, text }: Block): boolean {
  return kind === 'compaction' || (kind === 'text' && text.length >= DISTINCTIVE_LENGTH);
}

/** The longest sentences of a text, which survive its being wrapped, trimmed or partly quoted. */
export function longestSentences(text: string): string[] {
  return text
    .split(BREAKS)
    .map((line) => line.trim())
    .filter((line) => line.length >= TELLING_LENGTH)
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_PASSAGES)
    .map((line) => line.slice(0, PASSAGE_LENGTH));
}

/** How many characters of the passages occur in the blocks. */
export function quotedLength(passages: readonly string[], blocks: readonly Block[]): number {
  const quoted = passages.filter((passage) => blocks.some(({ text }) => text.includes(passage)));
  return quoted.reduce((sum, { length }) => sum + length, 0);
}

export function answerPassages(output: readonly Block[]): string[] {
  return longestSentences(output.flatMap(({ kind, text }) => (kind === 'text' ? [text] : [])).join('\n'));
}
