import { isHandoff } from '../../../catalog/harnesses/index.ts';
import type { Run } from '../../../schemas/run.ts';
import type { Anchor } from './anchor.ts';
import type { Found, UnthreadedCall, Position } from './arrival.ts';
import { acts, holdsStart, idAgreement, sameSystem } from './likeness.ts';
import { hasHistory, blockKeys, outlineStep, type Outline } from './outline.ts';
import { answerPassages, quotedLength } from './passages.ts';
import { following, startedAfter, starting, waitSince } from './positions.ts';
import { isContinued, newestFirst } from './run-index.ts';
import { declaredJob, quotesWork } from './side-jobs.ts';
import { subagent } from './spawn.ts';

/** A program starts the next agent at once. */
const SUCCESSION_MS = 15_000;
const LOOK_BACK = 8;
const QUOTED_ANSWER_LENGTH = 60;

function canSucceed(unthreaded: UnthreadedCall, { step }: Found): boolean {
  if (step.call.role === 'side' || idAgreement(unthreaded.hints, step.call.hints) < 0) return false;
  return startedAfter(unthreaded, step) && waitSince(unthreaded, step) <= SUCCESSION_MS;
}

function isOpen({ run, step }: Found): boolean {
  const isTaken = run.steps.slice(-LOOK_BACK).some(({ call }) => call.startedBy?.callId === step.call.id);
  return !isTaken && !isContinued({ run, step });
}

/**
 * Whether another agent has the same conversation. Agents of one framework share much system text, so any change
 * counts.
 */
function takesOver({ outline }: UnthreadedCall, earlier: Outline): boolean {
  const system = blockKeys(earlier.system);
  return holdsStart(earlier, outline) && outline.system.some(({ key }) => !system.has(key));
}

/** The agent to which a thread has just passed its conversation, however much of it the harness filtered out. */
export function findHandedOver(unthreaded: UnthreadedCall, candidates: readonly Run[]): Position | undefined {
  if (declaredJob(unthreaded)) return undefined;
  const [head] = candidates
    .flatMap((run) => run.steps.slice(-LOOK_BACK).flatMap((step) => (step.output.some(isHandoff) ? { run, step } : [])))
    .filter((found) => isOpen(found) && canSucceed(unthreaded, found))
    .filter(({ step }) => takesOver(unthreaded, outlineStep(step)))
    .sort(newestFirst);
  const toolCall = head?.step.output.find(isHandoff);
  if (!head || !toolCall) return undefined;
  if (hasHistory(unthreaded.outline)) return following(head, 'continues');
  return starting(unthreaded, head.run, subagent(unthreaded.hints, { ...head, toolCall }));
}

function isToldAbout({ outline }: UnthreadedCall, head: Anchor): boolean {
  if (!hasHistory(head.outline) || sameSystem(head.outline, outline)) return false;
  const quoted = quotedLength(answerPassages(head.step.output), outline.ending);
  return quoted >= QUOTED_ANSWER_LENGTH || quotesWork({ ...outline, system: [] }, head.outline);
}

/** The next agent of a pipeline, which starts afresh and is told what the last one said or did. */
export function findNextInLine(unthreaded: UnthreadedCall, heads: readonly Anchor[]): Position | undefined {
  if (declaredJob(unthreaded) || !acts(unthreaded) || hasHistory(unthreaded.outline)) return undefined;
  const head = heads.find((each) => canSucceed(unthreaded, each) && isToldAbout(unthreaded, each));
  const startedBy = head && { callId: head.step.call.id };
  return head && starting(unthreaded, head.run, { ...subagent(unthreaded.hints), startedBy });
}
