import type { LostItem } from '../../../../schemas/finding.ts';
import type { Entry } from '../../../../schemas/run.ts';
import { hasCue } from '../../statements/cues.ts';
import { judge, type Remains } from '../../statements/judge.ts';
import { MAX_SENTENCE_LENGTH, splitSentences } from '../../statements/sentences.ts';
import { firstPathArgument, hasFailed } from '../shared/tool-calls.ts';
import { isProse } from './sources.ts';

/** Each candidate costs a search of the whole prompt, and output must not crowd out what people said. */
const MAX_ERRORS = 10;
const MAX_NOTES = 10;
const MAX_PATHS = 20;
const MAX_LINES = 40;
const OPENING_LINES = 3;
const ERROR_LINE =
  /(?:Error|Exception)\b[:( ]|\b(?:FAILED|FAIL|ERROR|FATAL|panicked at|Traceback|level=(?:error|warn))\b|^(?:error|fatal|panic|not ok|e|E)\b[:[ ]/;
const LINE_NUMBER = /^\s*\d+(?:\t|→|: | \| )/;
const PROSE_LINE = /^\W{0,6}(?:[\p{L}\d'’_./-]{1,40}[,:;]? ){5}|[、。，]/u;

/** Says whether a text can still be found in the prompt. */
export type IsPresent = (text: string) => boolean;

function outputLines({ block }: Entry): string[] {
  const lines = block.text
    .split('\n')
    .map((line) => line.replace(LINE_NUMBER, '').trim().slice(0, MAX_SENTENCE_LENGTH));
  return [...new Set(lines)].filter((line) => line.length > 8 && !/^<[^ ]*>$/.test(line));
}

function absent(items: LostItem[], most: number, isPresent: IsPresent): LostItem[] {
  const distinct = new Map(items.map((item) => [item.text, item]));
  return [...distinct.values()].slice(0, most).filter(({ text }) => !isPresent(text));
}

/** The latest decisions that the model wrote down, and that are not found in what remains. */
export function listLostNotes(gone: readonly Entry[], remains: Remains): LostItem[] {
  const notes = gone
    .filter(({ block }) => block.role === 'assistant' && isProse(block) && hasCue(block.text, 'decision'))
    .slice(-MAX_NOTES)
    .flatMap(({ id, block }) => splitSentences(block.text).map((sentence) => ({ ...sentence, entryId: id })))
    .filter(({ text, fenced, isHeading }) => !fenced && !isHeading && hasCue(text, 'decision'))
    .slice(-MAX_NOTES);
  const texts = notes.map(({ text }) => text);
  const verdicts = judge.survive(texts, remains);
  return notes
    .filter((_, at) => verdicts[at]?.fate === 'not-found')
    .map(({ text, entryId }) => ({ text, standing: false, category: 'decision', entryId }));
}

/** The errors that tools gave and the files that they were given, the latest first. */
export function listLostTraces(gone: readonly Entry[], isPresent: IsPresent): LostItem[] {
  const latestFirst = gone.toReversed();
  const failures = latestFirst.filter(({ block }) => block.kind === 'tool-result' && hasFailed(block));
  const errors = failures.slice(0, MAX_ERRORS).flatMap((entry): LostItem[] => {
    const lines = outputLines(entry);
    const text = lines.findLast((line) => ERROR_LINE.test(line)) ?? lines.at(-1);
    return text ? [{ text, standing: false, category: 'error', entryId: entry.id }] : [];
  });
  const paths = latestFirst.flatMap(({ id, block }): LostItem[] => {
    const text = block.kind === 'tool-call' ? firstPathArgument(block) : undefined;
    return text ? [{ text, standing: false, category: 'identifier', entryId: id }] : [];
  });
  const isNamed = (path: string): boolean => isPresent(path.split('/').at(-1) ?? path);
  return [...absent(errors, MAX_ERRORS, isPresent), ...absent(paths, MAX_PATHS, isNamed)];
}

/** The lines that best show what cleared results held: errors, then sentences, then how each began. */
export function lostLines(results: readonly Entry[], isPresent: IsPresent): LostItem[] {
  const share = Math.ceil(MAX_LINES / results.length);
  const ranked = results.slice(-MAX_LINES).flatMap((entry) => {
    const failed = hasFailed(entry.block);
    const lines = outputLines(entry).flatMap((text, index) => {
      const isError = failed && ERROR_LINE.test(text);
      const rank = isError ? 3 : PROSE_LINE.test(text) ? 2 : index < OPENING_LINES ? 1 : 0;
      const item: LostItem = { text, standing: false, category: isError ? 'error' : 'other', entryId: entry.id };
      return rank > 0 ? { item, rank } : [];
    });
    return lines.sort((a, b) => b.rank - a.rank).slice(0, share);
  });
  const items = ranked.sort((a, b) => b.rank - a.rank).map(({ item }) => item);
  return absent(items, MAX_LINES, isPresent);
}
