import { groupBy } from '../../../../catalog/group-by.ts';
import { isHandoff, typedPromptText } from '../../../../catalog/harnesses/index.ts';
import type { Block } from '../../../../schemas/block.ts';
import type { Entry, Step } from '../../../../schemas/run.ts';
import { runState } from '../../run/running-total.ts';
import type { DetectorInput } from '../define.ts';

export interface Swap {
  before: Entry;
  after: Entry;
}

/** A step's change, sorted by what it means for the model. */
export interface HistoryRewrite {
  /** Entries that left with nothing in their place. */
  gone: readonly Entry[];
  /** Results and user texts that were rewritten where they stood. */
  swaps: readonly Swap[];
  /** Tool calls that now have other arguments. */
  editedCalls: readonly Swap[];
  /** Entries that are really new. */
  arrivals: readonly Entry[];
}

const blockContent = ({ kind, role, text, tool, media, key }: Block): string =>
  media || !text ? key : `${kind} ${role} ${tool?.name} ${text.trim()}`;

/** Takes the pairs with an equal key out of both sets. */
function pairBy(removed: Set<Entry>, added: Set<Entry>, pairingKey: (entry: Entry) => string | undefined): Swap[] {
  const waiting = groupBy([...added].reverse(), pairingKey);
  waiting.delete(undefined);
  if (waiting.size === 0) return [];
  return [...removed].flatMap((before) => {
    const after = waiting.get(pairingKey(before) ?? '')?.pop();
    if (!after) return [];
    removed.delete(before);
    added.delete(after);
    return { before, after };
  });
}

/**
 * Gives each changed entry a key for its position: the ids of the unchanged entries around its stretch, and the
 * stretch's length. Entries at the very end of the prompt get none.
 */
function locateChanges(prompt: readonly Entry[], from: number, changed: readonly Entry[]): [Entry, string][] {
  const ids = new Set(changed.map(({ id }) => id));
  const places: [Entry, string][] = [];
  let stretch: Entry[] = [];
  let left = prompt[from - 1]?.id;
  for (const entry of prompt.slice(from)) {
    if (ids.has(entry.id)) {
      stretch.push(entry);
      continue;
    }
    for (const each of stretch) places.push([each, `${left} ${entry.id} ${stretch.length}`]);
    [stretch, left] = [[], entry.id];
  }
  return places;
}

/** The turns that a retry or a rewind went back on, which the user or the harness meant to lose. */
function findAbandonedIds({ call, change }: Step, previous: Step): Set<number> {
  if (call.relation !== 'retry' && call.relation !== 'rewind') return new Set();
  const removed = new Set(change.removed.map(({ id }) => id));
  const before = previous.prompt();
  const lastKept = before.findLastIndex(({ id, block }) => !removed.has(id) || block.part === 'system');
  return new Set(before.slice(lastKept + 1).map(({ id }) => id));
}

function sortChange(step: Step, previous: Step): HistoryRewrite {
  const { change } = step;
  const undone = findAbandonedIds(step, previous);
  const handedOver = previous.output.some(isHandoff);
  // The agent that takes over has instructions of its own.
  const carriesOver = ({ block }: Entry): boolean => !handedOver || block.role !== 'system';
  const counts = (entry: Entry): boolean => !entry.block.incidental && !undone.has(entry.id) && carriesOver(entry);
  const [removed, added] = [new Set(change.removed.filter(counts)), new Set(change.added.filter(carriesOver))];
  const isResult = ({ block }: Entry): boolean => block.kind === 'tool-result';
  const isUserText = ({ block }: Entry): boolean => block.kind === 'text' && block.role === 'user';
  const [swaps, editedCalls]: [Swap[], Swap[]] = [[], []];
  if ([...removed].some(({ block }) => block.part === 'history' || block.part === 'results')) {
    const { commonPrefix } = change;
    const places = new Map([
      ...locateChanges(previous.prompt(), commonPrefix, change.removed),
      ...locateChanges(step.prompt(), commonPrefix, change.added),
    ]);
    const inPlace = (entry: Entry): string | undefined =>
      (isResult(entry) || isUserText(entry)) && places.has(entry)
        ? `${entry.block.kind} ${places.get(entry)}`
        : undefined;
    swaps.push(...pairBy(removed, added, (entry) => (isResult(entry) ? entry.block.tool?.callId : undefined)));
    // The same content under a new id has not changed for the model.
    pairBy(removed, added, ({ block }) => blockContent(block));
    swaps.push(...pairBy(removed, added, inPlace), ...findTrailingResultSwaps(removed, added, previous));
    const identifyCall = (entry: Entry): string | undefined => {
      const { kind, tool } = entry.block;
      const identity = tool?.callId ?? places.get(entry);
      return kind === 'tool-call' && identity ? `${tool?.name} ${identity}` : undefined;
    };
    editedCalls.push(...pairBy(removed, added, identifyCall));
  }
  return { gone: [...removed], swaps, editedCalls, arrivals: [...added] };
}

/** Pairs rewritten results that have no id and ended the previous prompt, by the older tool call that they answer. */
function findTrailingResultSwaps(removed: Set<Entry>, added: Set<Entry>, previous: Step): Swap[] {
  const asked = new Set(previous.output.map(({ key }) => key));
  return pairBy(removed, added, ({ answers }) => (answers && !asked.has(answers.key) ? answers.key : undefined));
}

class Rewrites extends Map<Step, HistoryRewrite> {}

/** A fork may leave out its parent's history on purpose, so nothing is gone from it. */
export function classifyRewrite({ step, previous, run }: DetectorInput): HistoryRewrite {
  const { added, removed } = step.change;
  if (!previous || removed.length === 0 || step.call.relation === 'fork')
    return { gone: [], swaps: [], editedCalls: [], arrivals: added };
  const known = runState(run, Rewrites);
  const rewrite = known.get(step) ?? sortChange(step, previous);
  known.set(step, rewrite);
  return rewrite;
}

/** Part of the conversation itself, as against what the harness injects and withdraws as it goes. */
export function isConversation({ block }: Entry): boolean {
  if (block.role === 'user' && block.kind === 'text') return typedPromptText(block) !== '';
  if (block.role === 'system' || block.part === 'tools' || block.kind === 'reasoning') return false;
  return block.kind !== 'unknown' && (block.kind !== 'text' || block.text.trim() !== '');
}

export const listEntryIds = (entries: readonly Entry[]): number[] => entries.map(({ id }) => id);
export const sumTokens = (entries: readonly Entry[]): number => entries.reduce((sum, { tokens }) => sum + tokens, 0);
export const isReasoning = ({ kind }: Block): boolean => kind === 'reasoning';
