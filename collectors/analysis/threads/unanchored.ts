import type { Run } from '../../../schemas/run.ts';
import type { Anchor } from './anchor.ts';
import type { Found, UnthreadedCall, Position } from './arrival.ts';
import { extendsPrompt, repeats } from './branches.ts';
import { startsOver } from './compaction.ts';
import { placeAfterHead, placeRetry } from './continuation.ts';
import { acts, idAgreement, sameAgent, sameSystem, shareKept } from './likeness.ts';
import { hasHistory, isToolCall, outlineStep } from './outline.ts';
import { answerPassages, quotedLength } from './passages.ts';
import { following, startedAfter, waitSince } from './positions.ts';
import { failed, threadHeads, newestFirst } from './run-index.ts';
import { declaredJob } from './side-jobs.ts';

const MAX_THREADS_TRIED = 16;
/** Beyond these, an equal first request is a new attempt at the task, or a health check, and not a retry. */
const RETRY_WINDOW_MS = 600_000;
const MAX_FIRST_ATTEMPTS = 32;

/** The latest call of each thread that ids do not rule out, the likeliest first. */
export function likelyHeads(unthreaded: UnthreadedCall, candidates: readonly Run[]): Anchor[] {
  const agreement = ({ step }: Found): number => idAgreement(unthreaded.hints, step.call.hints);
  return candidates
    .flatMap(threadHeads)
    .filter((head) => agreement(head) >= 0 && !head.step.call.request.warmUp && startedAfter(unthreaded, head.step))
    .sort((a, b) => agreement(b) - agreement(a) || newestFirst(a, b))
    .slice(0, MAX_THREADS_TRIED)
    .map((head) => ({ ...head, outline: outlineStep(head.step) }));
}

function isRetry(unthreaded: UnthreadedCall, { step, outline }: Anchor): boolean {
  if (!repeats(unthreaded, step) || !sameAgent(outline, unthreaded.outline)) return false;
  const named = idAgreement(unthreaded.hints, step.call.hints) > 0;
  if (hasHistory(outline)) return failed(step) || named;
  if (step.call.step >= MAX_FIRST_ATTEMPTS || waitSince(unthreaded, step) > RETRY_WINDOW_MS) return false;
  // An answer with nothing in it is asked for again too.
  const unanswered = failed(step) || (step.output.length === 0 && !step.call.problem);
  return (
    (unanswered || (named && acts(unthreaded) && step.call.role === 'main')) &&
    unthreaded.envelope.launchId === step.call.launchId
  );
}

/** Another attempt at a call that has no answer to echo, such as a thread's first. */
export function findRetried(unthreaded: UnthreadedCall, heads: readonly Anchor[]): Position | undefined {
  const head = heads.find((candidate) => isRetry(unthreaded, candidate));
  return head && placeRetry(unthreaded, head);
}

/** Some harnesses keep the whole history in one message, to which each step adds. */
function growsLastMessage({ outline }: UnthreadedCall, head: Anchor): boolean {
  const [end, newEnd] = [head.outline.ending.at(-1), outline.ending.at(-1)];
  if (!end || !newEnd || end.key === newEnd.key || !newEnd.text.startsWith(end.text.trimEnd())) return false;
  return quotedLength(answerPassages(head.step.output), [newEnd]) > 0;
}

/** The same agent with its whole last prompt and a new message, from a harness that keeps none of the replies. */
function addsOnlyMessage({ outline }: UnthreadedCall, head: Anchor): boolean {
  const kept = outline.ending.slice(-head.outline.ending.length - 1, -1);
  const isSame = kept.length > 0 && kept.every(({ key }, index) => key === head.outline.ending[index]?.key);
  return isSame && outline.length === head.outline.length + 1 && sameAgent(head.outline, outline);
}

function sharesBlocks(unthreaded: UnthreadedCall, head: Anchor): boolean {
  if (!sameSystem(head.outline, unthreaded.outline)) return false;
  if (growsLastMessage(unthreaded, head)) return true;
  if (unthreaded.outline.length <= head.outline.length || !extendsPrompt(unthreaded, head.step)) return false;
  const known = idAgreement(unthreaded.hints, head.step.call.hints) > 0;
  if (known || failed(head.step)) return true;
  return hasHistory(unthreaded.outline)
    ? shareKept(head.outline, unthreaded.outline) > 0.5
    : addsOnlyMessage(unthreaded, head);
}

/** A call that has a thread's last prompt, but an answer that was rewritten, cut or never given. */
export function findExtended(unthreaded: UnthreadedCall, heads: readonly Anchor[]): Position | undefined {
  const head = heads.find((candidate) => sharesBlocks(unthreaded, candidate));
  return head && placeAfterHead(unthreaded, head);
}

function goesOn(unthreaded: UnthreadedCall, head: Anchor): boolean {
  const same = sameAgent(head.outline, unthreaded.outline);
  if (unthreaded.hints.agentId) return same || acts(unthreaded);
  const unfinished = head.step.output.some(isToolCall) && hasHistory(unthreaded.outline);
  const alike = unthreaded.outline.length > head.outline.length && shareKept(head.outline, unthreaded.outline) > 0.5;
  return same && (unfinished || alike || startsOver(unthreaded, head));
}

/** Content shows no link, but ids say that this is the same speaker, and it is not starting on something new. */
export function findByIds(
  unthreaded: UnthreadedCall,
  heads: readonly Anchor[],
  incomplete: boolean,
): Position | undefined {
  if (declaredJob(unthreaded)) return undefined;
  const own = heads.filter(
    ({ step: { call } }) => call.role !== 'side' && idAgreement(unthreaded.hints, call.hints) > 0,
  );
  const head = own.find((candidate) => incomplete || goesOn(unthreaded, candidate));
  if (!head) return undefined;
  if (!incomplete) return following(head, startsOver(unthreaded, head) ? 'compacted' : 'continues');
  // What it continues was never seen, and a comparison with an older call would show a loss that is none.
  return following(head, 'continues', { previousCallId: null });
}
