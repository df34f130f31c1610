import type { Step } from '../../../schemas/run.ts';
import type { Anchor } from './anchor.ts';
import type { UnthreadedCall, Position } from './arrival.ts';
import { canAct, endsAlike, holdsEnd, sameAgent } from './likeness.ts';
import { isAsk, isToolCall, outlineStep } from './outline.ts';
import { correcting, following, sideJob, splitOff, startedAfter, starting, type Identity } from './positions.ts';
import { failed, isContinued } from './run-index.ts';
import { spawnIn, subagent } from './spawn.ts';

/** No person reads an answer and types a reply in this time. */
const MACHINE_REPLY_MS = 1500;

/** Whether the call is another attempt at `step`. A harness may rewrite a request that was turned down. */
export function repeats(unthreaded: UnthreadedCall, step: Step): boolean {
  if (!startedAfter(unthreaded, step)) return false;
  const outline = outlineStep(step);
  if (endsAlike(outline, unthreaded.outline)) return true;
  const [end, newEnd] = [outline.ending.at(-1), unthreaded.outline.ending.at(-1)];
  if (!failed(step) || !end || !newEnd) return false;
  return end.key === newEnd.key || (end.tool?.callId !== undefined && end.tool.callId === newEnd.tool?.callId);
}

/** Whether the call goes on from `step`, although it has no echo of an answer from it. */
export function extendsPrompt(unthreaded: UnthreadedCall, step: Step): boolean {
  return startedAfter(unthreaded, step) && holdsEnd(outlineStep(step), unthreaded.outline);
}

/** Whether a branch that the thread went on without was a subagent or a side job. Undefined if the user rewound it. */
function identityOfBranch(anchor: Anchor, branch: readonly Step[]): Identity | undefined {
  const [first] = branch;
  if (!first) return undefined;
  const outline = outlineStep(first);
  const spawn = spawnIn(anchor, outline, first.call.hints);
  if (spawn) return subagent(first.call.hints, spawn);
  const acted = branch.some(({ output }) => output.some(isToolCall));
  // The anchor was left at a rewind and is now taken up again, so both branches are alive.
  if (!isContinued(anchor)) return acted ? subagent(first.call.hints) : sideJob();
  if (branch.length > 1 || !outline.ending.slice(-1).some(isAsk)) return undefined;
  if (!sameAgent(anchor.outline, outline)) return sideJob();
  const unprompted = first.call.startedAt - anchor.step.call.endedAt < MACHINE_REPLY_MS;
  return unprompted && !acted ? sideJob() : undefined;
}

/** Places a call that goes on from `anchor` when its thread has already gone on from there with `branch`. */
export function placeBeside(unthreaded: UnthreadedCall, anchor: Anchor, branch: readonly Step[], head: Step): Position {
  const spawn = spawnIn(anchor, unthreaded.outline, unthreaded.hints);
  if (spawn) return starting(unthreaded, anchor.run, subagent(unthreaded.hints, spawn), anchor.step);
  const identity = identityOfBranch(anchor, branch);
  if (identity) return correcting(following(anchor, 'continues'), splitOff(branch, identity));
  if (!startedAfter(unthreaded, head)) {
    const { outline, reading, hints } = unthreaded;
    const acted = canAct(outline, reading.request.facts.forcesTool) && reading.response.blocks.some(isToolCall);
    return starting(unthreaded, anchor.run, acted ? subagent(hints) : sideJob(), anchor.step);
  }
  return following(anchor, 'rewind', { step: head.call.step + 1 });
}
