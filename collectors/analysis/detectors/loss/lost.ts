import { plural } from '../../../../catalog/format.ts';
import { typedPromptText } from '../../../../catalog/harnesses/index.ts';
import type { Block } from '../../../../schemas/block.ts';
import { MAX_LOST_ITEMS, type KeptItem, type LostItem, type Quote } from '../../../../schemas/finding.ts';
import type { Entry, Step } from '../../../../schemas/run.ts';
import { runningTotal } from '../../run/running-total.ts';
import { hasCue } from '../../statements/cues.ts';
import { judge, type Remains } from '../../statements/judge.ts';
import { listStatements } from '../../statements/statements.ts';
import { splitTypedSentences } from '../../statements/typed-sentences.ts';
import { quote, type DetectorInput, type Unquoted } from '../define.ts';
import { quoted } from '../shared/wording.ts';
import { listLostNotes, listLostTraces, type IsPresent } from './lost-output.ts';
import { listLostInstructions, listTexts } from './sources.ts';

/** Only the latest statements are followed, which bounds the work on a huge history. */
const MAX_STATEMENTS = 1000;
const MAX_REQUESTS = 10;

export interface Comparison {
  gone: readonly Entry[];
  /** Every entry that the model is still shown. */
  remaining: readonly Entry[];
  /** What sums up the entries that are gone. */
  summaries?: readonly Block[];
  /** Whether the model may still have an entry's words in a form that cannot be read. */
  isHidden?: (entryId: number) => boolean;
}

export function searchBlocks(blocks: readonly Block[]): IsPresent {
  return (text) => blocks.some((block) => block.text.includes(text));
}

export function toLostMedia({ id, block: { kind, media } }: Entry): LostItem {
  const facts = [media?.mediaType, media?.width && `${media.width}×${media.height}`].filter(Boolean);
  const text = `${kind === 'document' ? 'a' : 'an'} ${kind}${facts.length > 0 ? ` (${facts.join(', ')})` : ''}`;
  return { text, standing: false, category: 'other', entryId: id };
}

function readRemains({ remaining, summaries = [] }: Comparison): Remains {
  const others = toBlocks(remaining).filter((block) => !summaries.includes(block));
  return { summary: listTexts(summaries).join('\n'), others: listTexts(others) };
}

class EarlierLosses {
  /** By thread, the statements that survived its last loss in a summary, though their own messages are gone. */
  readonly carried = new Map<string, KeptItem[]>();
  /** The ids of summaries and stubs, which must not be mistaken for the user's words. */
  readonly replacementIds = new Set<number>();

  add(step: Step): void {
    for (const { keptItems, replacementIds = [] } of step.findings('context-loss')) {
      if (!keptItems) continue;
      this.carried.set(step.call.threadId, keptItems);
      for (const id of replacementIds) this.replacementIds.add(id);
    }
  }
}

/**
 * Sorts the user's statements into lost and kept: those in the removed entries, and those that survived earlier losses.
 */
function followStatements(
  { step, run }: DetectorInput,
  comparison: Comparison,
  remains: Remains,
): { lost: LostItem[]; kept: KeptItem[] } {
  const { gone, remaining, summaries = [], isHidden } = comparison;
  const earlier = runningTotal(run, EarlierLosses, run.steps.length - 1);
  const carried = earlier.carried.get(step.call.threadId) ?? [];
  if (carried.length === 0 && listStatements(gone).length === 0) return { lost: [], kept: [] };
  // The remaining entries are read too, since they may retract or repeat a statement that was removed.
  const present = new Set(remaining.map(({ id }) => id));
  const inOrder = [...gone, ...remaining]
    .filter(({ id, block }) => !earlier.replacementIds.has(id) && !summaries.includes(block))
    .sort((a, b) => a.id - b.id);
  const statements = listStatements(inOrder, carried)
    .filter(({ entryId, retracted }) => !retracted && !present.has(entryId))
    .slice(-MAX_STATEMENTS);
  const texts = statements.map(({ text }) => text);
  const verdicts = judge.survive(texts, remains);
  const [lost, kept]: [LostItem[], KeptItem[]] = [[], []];
  for (const [at, { text, standing, entryId, survived = 0 }] of statements.entries()) {
    const { fate = 'not-found', part = text, closest, missing } = verdicts[at] ?? {};
    if (fate !== 'not-found' || isHidden?.(entryId)) {
      const count = survived + Number(summaries.length > 0);
      kept.push({ text, standing, entryId, survived: count, fate: fate === 'not-found' ? 'unknown' : fate, closest });
    } else {
      const category = standing ? 'instruction' : 'remark';
      lost.push({ text: part, standing, category, entryId, closest, missing, ...(survived > 0 && { survived }) });
    }
  }
  return { lost, kept };
}

/** The first sentence of each removed prompt. With no summary to cover them, one-off requests count as lost too. */
function listLostRequests(comparison: Comparison, listed: readonly { text: string }[]): LostItem[] {
  const isPresent = searchBlocks(toBlocks(comparison.remaining));
  return comparison.gone
    .flatMap(({ id, block }) =>
      splitTypedSentences(typedPromptText(block))
        .slice(0, 1)
        .map(({ text }) => ({ text, entryId: id })),
    )
    .slice(0, MAX_REQUESTS)
    .filter(({ text }) => !listed.some((item) => item.text === text) && !isPresent(text))
    .map((request) => ({ ...request, standing: false, category: 'other' }));
}

/** Standing statements first. Among them, those that survived an earlier summary, firm rules, and the surest losses. */
const byWeight = (a: LostItem, b: LostItem): number =>
  Number(b.standing) - Number(a.standing) ||
  Number(!!b.survived) - Number(!!a.survived) ||
  Number(hasCue(b.text, 'rule')) - Number(hasCue(a.text, 'rule')) ||
  Number(!!a.closest && !a.missing) - Number(!!b.closest && !b.missing);

/**
 * What the entries that are gone held and the prompt no longer does, the most important first, and what came through.
 * `instructions` are the texts of instruction files among them.
 */
export function compareWithRemains(
  input: DetectorInput,
  whole: Comparison,
  instructions: { text: string; entryId: number }[] = [],
): { lostItems: LostItem[]; keptItems: KeptItem[] } {
  const comparison = { ...whole, gone: whole.gone.filter(({ block }) => !block.textNotKept) };
  const { gone, remaining, summaries = [], isHidden } = comparison;
  // What stands in a subagent's user turns was written by another model, for that one task.
  const isTyped = input.step.call.role !== 'subagent';
  const remains = readRemains(comparison);
  const { lost, kept } = followStatements(input, comparison, remains);
  const statements = isTyped ? lost : lost.map((item): LostItem => ({ ...item, standing: false, category: 'other' }));
  const readable = gone.filter(({ id }) => !isHidden?.(id));
  const lostItems = [
    ...[...statements, ...listLostInstructions(instructions, remains)].sort(byWeight),
    ...(summaries.length === 0 ? listLostRequests(comparison, [...lost, ...kept]) : []),
    ...readable.filter(({ block }) => block.media && block.part === 'history').map(toLostMedia),
    ...listLostNotes(readable, remains),
    ...listLostTraces(readable, searchBlocks([...summaries, ...toBlocks(remaining)])),
  ];
  return { lostItems: lostItems.slice(0, MAX_LOST_ITEMS), keptItems: kept };
}

/** The weightiest standing item that was lost, and how many there are in all. */
export interface LostHeadline {
  first: Quote;
  count: number;
}

export function pickHeadline(items: LostItem[]): LostHeadline | undefined {
  const standing = items.filter((item) => item.standing);
  return standing[0] && { first: quote(standing[0].text), count: standing.length };
}

/** Such as `“Never push to main.” and 2 more instructions`. */
export function wordHeadline({ first, count }: Unquoted<LostHeadline>): string {
  return count > 1 ? `${quoted(first)} and ${plural(count - 1, 'more instruction')}` : quoted(first);
}

export const toBlocks = (entries: readonly Entry[]): Block[] => entries.map(({ block }) => block);
