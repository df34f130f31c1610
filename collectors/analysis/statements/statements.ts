import { findTypedTexts } from '../../../catalog/harnesses/index.ts';
import { memoise } from '../../../catalog/memoise.ts';
import type { Block } from '../../../schemas/block.ts';
import type { Statement } from '../../../schemas/finding.ts';
import type { Occurrence } from '../../../schemas/run.ts';
import { toGist } from './cues.ts';
import { judge } from './judge.ts';
import { findRetracted, type Said } from './retraction.ts';
import { splitTypedSentences } from './typed-sentences.ts';

export interface JudgedStatement extends Statement {
  retracted: boolean;
}

const judgeTyped = memoise((block: Block) =>
  findTypedTexts(block)
    .flatMap(splitTypedSentences)
    .map((sentence) => {
      const verdict = judge.stands(sentence);
      return { text: sentence.text, standing: verdict === 'standing', binds: verdict !== 'spent' };
    }),
);

/**
 * What the user typed in these entries that may still bind, in order, after those that were `carried` from entries
 * that are gone. A statement that was made twice is given where it was made last.
 */
export function listStatements(entries: readonly Occurrence[], carried: readonly Statement[] = []): JudgedStatement[] {
  const typed = entries.flatMap(({ id, block }) => judgeTyped(block).map((sentence) => ({ entryId: id, ...sentence })));
  const sentences = [...carried.map((statement) => ({ ...statement, binds: true })), ...typed].map(
    (sentence): Statement & Said => ({ message: sentence.entryId, ...sentence }),
  );
  const retracted = findRetracted(sentences);
  const latest = new Map<string, JudgedStatement>();
  for (const sentence of sentences.filter(({ binds }) => binds)) {
    const { text, entryId, standing, survived } = sentence;
    const gist = toGist(text);
    latest.delete(gist);
    latest.set(gist, { text, entryId, standing, ...(survived && { survived }), retracted: retracted.has(sentence) });
  }
  return [...latest.values()];
}
