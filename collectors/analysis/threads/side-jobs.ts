import { typedPromptText } from '../../../catalog/harnesses/index.ts';
import type { Run, Step } from '../../../schemas/run.ts';
import type { Arrival, Found, UnthreadedCall, Position } from './arrival.ts';
import { acts, canAct, sameSystem } from './likeness.ts';
import { hasHistory, isAsk, isToolCall, outlineStep, type Outline } from './outline.ts';
import { answerPassages, longestSentences, quotedLength } from './passages.ts';
import { correcting, sideJob, splitOff, startedAfter, starting, waitSince } from './positions.ts';
import { failed, threadHeads, indexRun, newestFirst } from './run-index.ts';

/** More side jobs in a row than this are unrelated calls that happen to share an id. */
const MAX_SIDE_JOBS_IN_A_ROW = 64;
/** Titles, routers and probes that may come before the main thread. */
const MAX_PRELUDE = 8;
/** A job that quotes only the user's prompt runs at about the time of that prompt. */
const PROMPT_JOB_MS = 30_000;
const WORK_BLOCKS = 8;
/** A transcript may keep only the start of a result. */
const WORK_LENGTH = 500;

/** What the harness or the request itself says the call is for. */
export function declaredJob({ hints, reading }: Arrival): string | undefined {
  const { warmUp, asksCompaction } = reading.request.facts;
  if (warmUp) return 'warm-up';
  return hints.job ?? (asksCompaction ? 'summariser' : undefined);
}

/** `ordered` is how many jobs the run is known to have asked for. */
export function hasRoomForSideJob({ steps }: Run, ordered = 0): boolean {
  const most = MAX_SIDE_JOBS_IN_A_ROW + ordered;
  const latest = steps.slice(-most);
  return latest.length < most || latest.some(({ call }) => call.role !== 'side');
}

export function sharesId(run: Run, id: string | undefined): boolean {
  return id !== undefined && indexRun(run).ids.has(id);
}

/** Whether the two calls are known to come from different programs or sessions. */
function otherSession({ hints }: Arrival, { call }: Step): boolean {
  // A harness that is known only by its prompt sends its side jobs under its SDK's name.
  const [own, other] = [hints, call.hints].map(({ sdk, harness }) => sdk ?? harness ?? 'none');
  if (own !== other) return true;
  return Boolean(hints.sessionId && call.hints.sessionId && hints.sessionId !== call.hints.sessionId);
}

function stepActs(step: Step): boolean {
  return canAct(outlineStep(step), step.call.request.forcesTool);
}

/** Some jobs are given their material in the system prompt. */
function quotes(job: Outline, passages: readonly string[]): boolean {
  return quotedLength(passages, [...job.system, ...job.ending]) > 0;
}

/** Whether `job` is about the prompt of `thread`: it has that prompt, and instructions of its own. */
function quotesPrompt(job: Outline, thread: Outline): boolean {
  const prompt = thread.ending.findLast((block) => typedPromptText(block));
  if (!prompt) return false;
  const ownSystem = job.system.length > 0 && !sameSystem(job, thread);
  if (job.ending.some(({ key }) => key === prompt.key)) return ownSystem;
  return (
    (ownSystem || job.system.length === 0) && quotedLength(longestSentences(typedPromptText(prompt)), job.ending) > 0
  );
}

/** Whether the run has had this job for this prompt. A second one is the start of another agent with the same task. */
function hasHadJob(unthreaded: UnthreadedCall, { steps }: Run, thread: Outline): boolean {
  const jobs = [...steps.slice(0, MAX_PRELUDE), ...steps.slice(-MAX_PRELUDE)].filter(
    (step) => step.call.role === 'side' && !failed(step),
  );
  return jobs.map(outlineStep).some((job) => sameSystem(job, unthreaded.outline) && quotesPrompt(job, thread));
}

/** Whether the job's prompt quotes the thread's latest work. One shared block may be chance, so it takes two. */
export function quotesWork(job: Outline, thread: Outline): boolean {
  const work = thread.ending.filter((block) => !isAsk(block)).slice(-WORK_BLOCKS);
  return work.filter(({ text }) => quotes(job, longestSentences(text.slice(0, WORK_LENGTH)))).length >= 2;
}

/** Whether the call looks like a router, which picks tools or a model before each step and answers with data. */
function preparesStep(unthreaded: UnthreadedCall, step: Step): boolean {
  const isData = unthreaded.reading.response.blocks.some(
    (block) => isToolCall(block) || /^\s{0,8}[{[]/.test(block.text),
  );
  return isData && !declaredJob(unthreaded) && step.output.some(isToolCall) && startedAfter(unthreaded, step);
}

function isAbout(unthreaded: UnthreadedCall, { run, step }: Found): boolean {
  const outline = outlineStep(step);
  const quotesAnswer = quotes(unthreaded.outline, answerPassages(step.output));
  if (hasHistory(outline) && !sameSystem(unthreaded.outline, outline)) {
    if (quotesAnswer || quotesWork(unthreaded.outline, outline)) return true;
  }
  if (otherSession(unthreaded, step) || !quotesPrompt(unthreaded.outline, outline)) return false;
  if (quotesAnswer) return true;
  if (!stepActs(step) || waitSince(unthreaded, step) >= PROMPT_JOB_MS) return false;
  return preparesStep(unthreaded, step) || !hasHadJob(unthreaded, run, outline);
}

/** The run whose prompt or latest answer a call without tools quotes, as titles and summarisers do. */
export function findSubject(unthreaded: UnthreadedCall, candidates: readonly Run[]): Run | undefined {
  const heads = candidates
    .filter((run) => hasRoomForSideJob(run))
    .flatMap(threadHeads)
    .sort(newestFirst);
  const threads = heads.filter(({ step }) => step.call.role !== 'side');
  return threads.slice(0, MAX_PRELUDE).find((head) => isAbout(unthreaded, head))?.run;
}

/** The run's main calls, if they are one question with no tools and its retries. They may prove to be a side job. */
function standIns(run: Run): Step[] | undefined {
  if (run.steps.length > MAX_PRELUDE + MAX_SIDE_JOBS_IN_A_ROW) return undefined;
  const steps = run.steps.filter(({ call }) => call.role === 'main');
  const lone = steps.every((step) => ['first', 'retry'].includes(step.call.relation) && !stepActs(step));
  return lone ? steps : undefined;
}

function leadsUpTo(unthreaded: UnthreadedCall, run: Run, mains: readonly Step[]): boolean {
  const last = run.steps.at(-1);
  if (!last || (mains.length > 0 && !acts(unthreaded))) return false;
  if (sharesId(run, unthreaded.hints.sessionId)) return true;
  if (otherSession(unthreaded, last) || waitSince(unthreaded, last) > PROMPT_JOB_MS) return false;
  if (sharesId(run, unthreaded.envelope.launchId)) return true;
  return run.steps.slice(-MAX_PRELUDE).some((step) => quotesPrompt(outlineStep(step), unthreaded.outline));
}

/** Starts the main thread of a run that so far holds only what came before it: a title, a router, a warm-up. */
export function afterPrelude(
  unthreaded: UnthreadedCall,
  candidates: readonly Run[],
  warmUp?: Run,
): Position | undefined {
  for (const run of warmUp ? [warmUp, ...candidates] : candidates) {
    const mains = standIns(run);
    if (!mains || !(run === warmUp || leadsUpTo(unthreaded, run, mains))) continue;
    return correcting(starting(unthreaded, run, { role: 'main' }), splitOff(mains, sideJob()));
  }
  return undefined;
}

/** When a side job grows into a conversation, and the main thread never did, the two change roles. */
export function takeOverRun(position: Position, { run, step }: Found): Position {
  const mains = standIns(run);
  if (!mains) return position;
  const own = run.steps.filter(({ call }) => call.threadId === step.call.threadId);
  const corrections = [...splitOff(mains, sideJob()), ...splitOff(own, { role: 'main' })];
  return { run, placement: { ...position.placement, role: 'main' }, corrections };
}
