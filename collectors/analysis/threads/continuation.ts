import type { Anchor } from './anchor.ts';
import type { UnthreadedCall, Position } from './arrival.ts';
import { continueSideJob, interrupts, isAside, placeAside } from './asides.ts';
import { extendsPrompt, placeBeside, repeats } from './branches.ts';
import { afterCompaction, summarisesSince } from './compaction.ts';
import { holdsAll, idAgreement } from './likeness.ts';
import { isToolCall, outlineStep } from './outline.ts';
import { following, starting } from './positions.ts';
import { failed, followingSteps, isContinued, laterInThread } from './run-index.ts';
import { declaredJob } from './side-jobs.ts';
import { findSpawn, spawnIn, subagent } from './spawn.ts';

/**
 * Recognises a forked subagent that leaves out some of its parent's tool calls. Other forks are recognised only later,
 * when the parent goes on.
 */
function forkAtOnce(unthreaded: UnthreadedCall, anchor: Anchor): Position | undefined {
  if (holdsAll(unthreaded.outline.ending, anchor.step.output.filter(isToolCall))) return undefined;
  const spawn = spawnIn(anchor, unthreaded.outline, unthreaded.hints);
  return spawn && starting(unthreaded, anchor.run, subagent(unthreaded.hints, spawn), anchor.step);
}

/** Places a call after the latest call of a thread. */
export function placeAfterHead(unthreaded: UnthreadedCall, head: Anchor): Position {
  if (isAside(unthreaded, head) || (head.step.call.role !== 'side' && interrupts(unthreaded, head))) {
    return placeAside(unthreaded, head);
  }
  if (head.step.call.role === 'side') return continueSideJob(unthreaded, head);
  return afterCompaction(unthreaded, head, true) ?? forkAtOnce(unthreaded, head) ?? following(head, 'continues');
}

/** Another attempt at a call. If that one was too long for the model, the history may have been compacted since. */
export function placeRetry(unthreaded: UnthreadedCall, attempt: Anchor): Position {
  return afterCompaction(unthreaded, attempt, true) ?? following(attempt, 'retry');
}

/**
 * Places a call in an existing fork of the anchor. If the fork's first call failed or its answer was not sent back, the
 * next call still echoes only the parent's answer.
 */
function placeInFork(unthreaded: UnthreadedCall, anchor: Anchor): Position | undefined {
  const { run } = anchor;
  for (const first of followingSteps(anchor).filter(({ call }) => call.threadId !== anchor.step.call.threadId)) {
    const step = laterInThread({ run, step: first }).at(-1) ?? first;
    const agreement = idAgreement(unthreaded.hints, step.call.hints);
    if (agreement >= 0 && failed(step) && repeats(unthreaded, step)) return following({ run, step }, 'retry');
    if (agreement > 0 && step.call.role === 'subagent' && unthreaded.hints.agentId !== anchor.step.call.hints.agentId) {
      return placeAfterHead(unthreaded, { run, step, outline: outlineStep(step) });
    }
  }
  return undefined;
}

/** Places a call that has the anchor's context, but whose ids name another agent or session. */
function placeOtherSpeaker(unthreaded: UnthreadedCall, anchor: Anchor): Position | undefined {
  const { run, step } = anchor;
  const { hints } = unthreaded;
  if (idAgreement(hints, step.call.hints) >= 0 || declaredJob(unthreaded)) return undefined;
  if (hints.agentId) return starting(unthreaded, run, subagent(hints, findSpawn(unthreaded, [run])), step);
  const spawn = spawnIn(anchor, unthreaded.outline, hints);
  if (spawn) return starting(unthreaded, run, subagent(hints, spawn), step);
  // A resume may take a new session id. A copy of a session that has itself gone on is a run of its own.
  return isContinued(anchor) ? starting(unthreaded, undefined, { role: 'main' }) : undefined;
}

/** Places a call that has the context of `anchor` and its answer. */
export function placeAfter(unthreaded: UnthreadedCall, anchor: Anchor): Position {
  const other = placeInFork(unthreaded, anchor) ?? placeOtherSpeaker(unthreaded, anchor);
  if (other) return other;
  const branch = laterInThread(anchor);
  const step = branch.at(-1);
  if (!step) return placeAfterHead(unthreaded, anchor);
  const head = { run: anchor.run, step, outline: outlineStep(step) };
  const aside = isAside(unthreaded, anchor);
  if (!aside && repeats(unthreaded, step)) return placeRetry(unthreaded, head);
  if (extendsPrompt(unthreaded, step) && !spawnIn(anchor, unthreaded.outline, unthreaded.hints)) {
    return placeAfterHead(unthreaded, head);
  }
  if (aside) return placeAside(unthreaded, anchor);
  return (
    afterCompaction(unthreaded, head, summarisesSince(unthreaded, anchor)) ??
    placeBeside(unthreaded, anchor, branch, step)
  );
}
