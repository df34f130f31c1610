import { findSections } from '../../../catalog/harnesses/index.ts';
import type { Block } from '../../../schemas/block.ts';
import type { Step } from '../../../schemas/run.ts';
import type { Anchor } from './anchor.ts';
import type { Found, UnthreadedCall, Position } from './arrival.ts';
import { holdsEnd, idAgreement, sameAgent } from './likeness.ts';
import {
  hasHistory,
  isAnswer,
  isAsk,
  isDialogue,
  isToolCall,
  blockKeys,
  outlineStep,
  type Outline,
} from './outline.ts';
import { jsonStrings, longestSentences, quotedLength } from './passages.ts';
import { correcting, following, sideJob, splitOff } from './positions.ts';
import { failed } from './run-index.ts';

/** A summariser may work in the background while the thread takes a few more steps. */
const SUMMARISER_LOOK_BACK = 24;
const QUOTED_SUMMARY_LENGTH = 60;
const UNSEEN_SUMMARY_LENGTH = 200;
const SAME_OPENING_LENGTH = 40;

/** How a request differs from a thread's context. */
interface Rewrite {
  removed: Block[];
  /** Messages only. */
  added: Block[];
  /** New messages from the user's side that stand before the last answer, where an ordinary turn adds none. */
  inPlace: Block[];
}

const isServerSummary = ({ kind }: Block): boolean => kind === 'compaction';
const hasSummarySection = (block: Block): boolean => findSections(block).some(({ kind }) => kind === 'summary');

/** A cheap first test, which is false for a call that only appends. */
function mayHaveLostHistory(earlier: Outline, request: Outline): boolean {
  const isNewSummary = (block: Block | undefined): boolean =>
    block !== undefined && !blockKeys([...earlier.opening, ...earlier.ending]).has(block.key);
  const first = earlier.opening.find(isAnswer);
  const lostFirst = first !== undefined && !request.opening.some(({ key }) => key === first.key);
  return lostFirst || request.length <= earlier.length || isNewSummary(request.ending.findLast(isServerSummary));
}

function measureRewrite(step: Step, { blocks }: UnthreadedCall): Rewrite {
  const before = step.prompt().map(({ block }) => block);
  const [had, has] = [blockKeys(before), blockKeys(blocks)];
  const isNew = (block: Block): boolean => isDialogue(block) && block.kind !== 'tool-result' && !had.has(block.key);
  const lastAnswerAt = blocks.findLastIndex(isAnswer);
  return {
    removed: before.filter((block) => isDialogue(block) && !has.has(block.key)),
    // Some harnesses put the summary into a system message.
    added: blocks.filter((block) => isNew(block) || (block.part === 'system' && !had.has(block.key))),
    inPlace: blocks.slice(0, Math.max(0, lastAnswerAt)).filter((block) => isAsk(block) && isNew(block)),
  };
}

const stringsOfAnswer = ({ output }: Step): string[] => output.filter(isAnswer).flatMap(jsonStrings);

function answerIsIn(step: Step, blocks: readonly Block[]): boolean {
  const { output } = step;
  const passages = longestSentences(stringsOfAnswer(step).join('\n'));
  const quoted = quotedLength(passages, blocks);
  const opaque = output.some(({ kind, key }) => kind === 'compaction' && blocks.some((block) => block.key === key));
  return opaque || quoted >= QUOTED_SUMMARY_LENGTH || (quoted > 0 && quoted === passages.join('').length);
}

/** A side job since the thread's last steps whose answer the request brings in. */
function sideSummariser({ run, step }: Found, { added }: Rewrite, request: Outline): Step | undefined {
  return run.steps.slice(-SUMMARISER_LOOK_BACK).findLast((side) => {
    const { role, threadName, endedAt } = side.call;
    if (role !== 'side') return false;
    if (answerIsIn(side, added)) return true;
    if (endedAt < step.call.endedAt || failed(side)) return false;
    // A summary may come out the same as the last one, and then nothing is new.
    const repeated =
      stringsOfAnswer(side).join('').length >= UNSEEN_SUMMARY_LENGTH && answerIsIn(side, request.opening);
    return repeated || (threadName === 'summariser' && added.length > 0);
  });
}

/** Whether the thread's own last call turns out to have asked for the summary: its answer stays, its question goes. */
function askedForSummary(step: Step, { added, removed }: Rewrite): boolean {
  const question = outlineStep(step).ending.at(-1);
  if (!question || !isAsk(question) || !removed.includes(question)) return false;
  // A sliding window of one turn drops the question too, but echoes the answer as the model's own.
  const isWindow = removed.filter(isAnswer).length < 2 && added.some(isAnswer);
  return !isWindow && !step.output.some(isToolCall) && answerIsIn(step, added);
}

/** A summary that was made where we could not see it: a long new message that stands where the history stood. */
function hasUnseenSummary({ added, inPlace, removed }: Rewrite): boolean {
  if (added.some(hasSummarySection)) return true;
  const isEdit = ({ text }: Block): boolean =>
    removed.some((old) => old.text.startsWith(text.slice(0, SAME_OPENING_LENGTH)));
  return inPlace.some((block) => block.text.length >= UNSEEN_SUMMARY_LENGTH && !isEdit(block));
}

/** The thread's last call was really the summariser. Splits it off with its retries, and continues the call before. */
function afterOwnSummariser({ run, step }: Found): Position | undefined {
  const attempts = [step];
  let previous = run.step(step.call.previousCallId);
  while (previous && attempts[0]?.call.relation === 'retry') {
    attempts.unshift(previous);
    previous = run.step(previous.call.previousCallId);
  }
  if (previous?.call.threadId !== step.call.threadId) return undefined;
  return correcting(following({ run, step: previous }, 'compacted'), splitOff(attempts, sideJob('summariser')));
}

/**
 * Places a call after `head` if a summary has taken the place of that thread's history.
 * `certain` says that the call is known to belong to the thread, so that weaker signs of a summary will do.
 */
export function afterCompaction(unthreaded: UnthreadedCall, head: Anchor, certain: boolean): Position | undefined {
  if (!unthreaded.hints.afterCompaction && !mayHaveLostHistory(head.outline, unthreaded.outline)) return undefined;
  const rewrite = measureRewrite(head.step, unthreaded);
  const compacted = following(head, 'compacted');
  const lostAnswers = rewrite.removed.some(isAnswer);
  const summariser = lostAnswers ? sideSummariser(head, rewrite, unthreaded.outline) : undefined;
  if (summariser) {
    const calls = head.run.steps.filter(({ call }) => call.threadId === summariser.call.threadId && !call.threadName);
    const named = calls.map(({ call }) => ({ callId: call.id, placement: sideJob('summariser') }));
    return correcting(compacted, named);
  }
  if (lostAnswers && askedForSummary(head.step, rewrite)) return afterOwnSummariser(head) ?? compacted;
  if (!certain) return undefined;
  if (unthreaded.hints.afterCompaction || rewrite.added.some(isServerSummary)) return compacted;
  return lostAnswers && hasUnseenSummary(rewrite) ? compacted : undefined;
}

/**
 * Whether the request has a summary that the anchor lacked. If so, it is a compaction that kept the start of the
 * history, although it looks like a rewind to that early call.
 */
export function summarisesSince(unthreaded: UnthreadedCall, anchor: Anchor): boolean {
  const known = blockKeys([...anchor.step.prompt().map(({ block }) => block), ...anchor.step.output]);
  const isSummary = (block: Block): boolean => isServerSummary(block) || hasSummarySection(block);
  const hasNewSummary = unthreaded.blocks.some((block) => !known.has(block.key) && isSummary(block));
  return hasNewSummary || unthreaded.hints.afterCompaction === true;
}

/** Whether a later side job was shown this call's end or its answer, which picks among threads of the same agent. */
function wasSummarised({ run, step }: Found): boolean {
  const side = run.steps.slice(-SUMMARISER_LOOK_BACK).findLast(({ call }) => call.role === 'side');
  if (!side || side.call.endedAt < step.call.endedAt) return false;
  const shown = outlineStep(side);
  return holdsEnd(outlineStep(step), shown) || answerIsIn(step, shown.ending);
}

/** Whether a thread that was in mid-work is replaced by one long message, such as a summary that was made locally. */
export function startsOver({ outline }: UnthreadedCall, head: Anchor): boolean {
  if (hasHistory(outline) || !hasHistory(head.outline) || !head.step.output.some(isToolCall)) return false;
  const known = blockKeys(head.outline.opening);
  return outline.opening.some(({ key, text }) => text.length >= UNSEEN_SUMMARY_LENGTH && !known.has(key));
}

/** The thread whose whole history this call has replaced with a summary. */
export function findCompacted(unthreaded: UnthreadedCall, heads: readonly Anchor[]): Position | undefined {
  const isNamed = ({ step }: Found): boolean => idAgreement(unthreaded.hints, step.call.hints) > 0;
  // Aider sums up when its system prompt changes, so the agent does not look the same.
  const bringsSummaryOf = (head: Anchor): boolean => wasSummarised(head) && unthreaded.blocks.some(hasSummarySection);
  const threads = heads
    .filter((head) => head.step.call.role !== 'side')
    .filter(
      (head) =>
        sameAgent(head.outline, unthreaded.outline) ||
        (isNamed(head) && unthreaded.hints.afterCompaction) ||
        bringsSummaryOf(head),
    );
  for (const head of new Set([...threads.filter(isNamed), ...threads.filter(wasSummarised), ...threads])) {
    const position = afterCompaction(unthreaded, head, isNamed(head));
    if (position) return position;
  }
  return undefined;
}
