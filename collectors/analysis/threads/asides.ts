import type { Step } from '../../../schemas/run.ts';
import type { Anchor } from './anchor.ts';
import type { Found, UnthreadedCall, Position } from './arrival.ts';
import { acts, canAct, holdsEnd, holdsStart, sameAgent, sameSystem } from './likeness.ts';
import { isAnswer, isAsk, isToolCall, latestAsks, outlineStep } from './outline.ts';
import { following, sideJob, starting, threadIdentity, correcting } from './positions.ts';
import { failed, threadHeads, laterInThread } from './run-index.ts';
import { declaredJob, takeOverRun } from './side-jobs.ts';

function sameModel({ reading }: UnthreadedCall, { call }: Step): boolean {
  return reading.request.facts.model === call.request.model;
}

/** Whether a call that has this thread's history is a job about the thread, and not the thread itself. */
export function isAside(unthreaded: UnthreadedCall, { step, outline }: Anchor): boolean {
  if (declaredJob(unthreaded)) return declaredJob(unthreaded) !== step.call.threadName;
  if (acts(unthreaded) || step.call.role === 'side') return false;
  const toolsGone = canAct(outline, step.call.request.forcesTool);
  const otherModel = !sameModel(unthreaded, step);
  if (!sameSystem(outline, unthreaded.outline))
    return toolsGone || otherModel || !holdsStart(outline, unthreaded.outline);
  // A question with the tools taken away, in mid-work or to another model, asks for a summary or a check.
  return toolsGone && latestAsks(unthreaded.outline).length > 0 && (otherModel || step.output.some(isToolCall));
}

/**
 * Whether the call adds a question to the thread's last prompt, leaves its tool calls unanswered, and calls no tool.
 */
export function interrupts({ outline, reading }: UnthreadedCall, head: Anchor): boolean {
  if (failed(head.step) || !head.step.output.some(isToolCall) || reading.response.blocks.some(isToolCall)) return false;
  const endAt = outline.ending.findLastIndex(({ key }) => key === head.outline.ending.at(-1)?.key);
  const added = outline.ending.slice(endAt + 1);
  return added.some(isAsk) && !added.some(isAnswer);
}

/**
 * Starts a side job. It gets a previous call only if it could read that call's cache, or it would show a false break.
 */
export function placeAside(unthreaded: UnthreadedCall, { run, step, outline }: Anchor): Position {
  const sharesContext =
    sameModel(unthreaded, step) && sameSystem(outline, unthreaded.outline) && holdsStart(outline, unthreaded.outline);
  return starting(unthreaded, run, sideJob(declaredJob(unthreaded)), sharesContext ? step : undefined);
}

/** The last call of the thread whose context a side job began with, if that thread has not gone on since. */
function leftThread(unthreaded: UnthreadedCall, { run, step: first }: Found): Step | undefined {
  const parent = run.step(first.call.previousCallId);
  if (parent) return laterInThread({ run, step: parent }).length === 0 ? parent : undefined;
  // A separate summariser may take two turns, but has no tools. A call with tools may be the thread going on.
  if (!acts(unthreaded)) return undefined;
  return threadHeads(run).find(({ step }) => {
    const outline = step.call.role !== 'side' && outlineStep(step);
    return outline && sameAgent(outline, unthreaded.outline) && holdsEnd(outline, outlineStep(first));
  })?.step;
}

/**
 * Places a call that continues a side job. That job may then prove to be part of its parent thread, or the main one.
 */
export function continueSideJob(unthreaded: UnthreadedCall, side: Found): Position {
  const { run, step } = side;
  const position = following(side, 'continues');
  const first = run.step(step.call.threadId);
  if (!first || step.call.hints.job || declaredJob(unthreaded)) return position;
  const parent = leftThread(unthreaded, { run, step: first });
  if (!parent) return takeOverRun(position, side);
  const thread = { threadName: undefined, ...threadIdentity(parent) };
  const corrections = [first, ...laterInThread({ run, step: first })].map(({ call }) => {
    const relation = call === first.call ? 'continues' : call.relation;
    return { callId: call.id, placement: { ...thread, relation, step: parent.call.step + call.step } };
  });
  const changes = { ...thread, step: parent.call.step + step.call.step + 1 };
  return correcting(following(side, 'continues', changes), corrections);
}
