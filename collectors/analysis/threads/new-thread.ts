import type { Run } from '../../../schemas/run.ts';
import type { Found, UnthreadedCall, Position } from './arrival.ts';
import { acts, sameAgent } from './likeness.ts';
import { isToolCall, outlineStep } from './outline.ts';
import { sideJob, starting, waitSince } from './positions.ts';
import { threadHeads, newestFirst } from './run-index.ts';
import { afterPrelude, findSubject, hasRoomForSideJob, declaredJob, sharesId } from './side-jobs.ts';
import { countTasks, findSpawn, pendingSpawn, subagent } from './spawn.ts';

/** A warm-up for a subagent or a resume comes soon after the run's last call. */
const WARM_UP_MS = 60_000;

/** The threads of the runs that have this id, less side jobs, newest first. */
function threadsWith(id: string | undefined, candidates: readonly Run[]): Found[] {
  const heads = candidates.filter((run) => sharesId(run, id)).flatMap(threadHeads);
  return heads.filter(({ step }) => step.call.role !== 'side').sort(newestFirst);
}

/** The run that ids put a call in: its session's, or else its launch's, unless that is of another session. */
export function runByIds({ hints, envelope }: UnthreadedCall, candidates: readonly Run[]): Run | undefined {
  const sessionless = (run: Run): boolean => !hints.sessionId || !run.steps.at(-1)?.call.hints.sessionId;
  const latestFirst = candidates.toSorted(
    (a, b) => (b.steps.at(-1)?.call.endedAt ?? 0) - (a.steps.at(-1)?.call.endedAt ?? 0),
  );
  return (
    latestFirst.find((run) => sharesId(run, hints.sessionId)) ??
    latestFirst.find((run) => sessionless(run) && sharesId(run, envelope.launchId))
  );
}

/** A thread whose task is the argument of a tool call. Without tools it is a job that the tool runs. */
export function findSpawned(unthreaded: UnthreadedCall, candidates: readonly Run[]): Position | undefined {
  const own = candidates.filter((run) => sharesId(run, unthreaded.hints.sessionId));
  const spawn = findSpawn(unthreaded, own.length > 0 ? own : candidates);
  if (!spawn) return undefined;
  const job = declaredJob(unthreaded);
  const writesCalls = spawn.toolCall.kind === 'text' && sameAgent(outlineStep(spawn.step), unthreaded.outline);
  const isAgent = !job && (acts(unthreaded) || writesCalls || unthreaded.hints.agentId !== undefined);
  if (isAgent) return starting(unthreaded, spawn.run, subagent(unthreaded.hints, spawn));
  return hasRoomForSideJob(spawn.run, countTasks(spawn.step))
    ? starting(unthreaded, spawn.run, sideJob(job))
    : undefined;
}

function warmedRun(unthreaded: UnthreadedCall, candidates: readonly Run[]): Run | undefined {
  const { warmUp, routingKey } = unthreaded.reading.request.facts;
  if (!warmUp || !routingKey || unthreaded.hints.sessionId) return undefined;
  return candidates.find(({ steps }) => {
    const last = steps.at(-1);
    return last?.call.request.routingKey === routingKey && waitSince(unthreaded, last) < WARM_UP_MS;
  });
}

function placeSideJob(unthreaded: UnthreadedCall, candidates: readonly Run[]): Position | undefined {
  const job = declaredJob(unthreaded);
  const byIds = runByIds(unthreaded, candidates);
  // A call with the same set-up as the main thread is one more of a batch, and not a side job of it.
  const isPeer = ({ step }: Found): boolean =>
    step.call.role === 'main' && sameAgent(outlineStep(step), unthreaded.outline);
  const host = byIds && (job || !threadHeads(byIds).some(isPeer)) ? byIds : undefined;
  const known = host && sharesId(host, unthreaded.hints.sessionId) ? host : undefined;
  const run = known ?? findSubject(unthreaded, candidates) ?? host ?? warmedRun(unthreaded, candidates);
  if (run && hasRoomForSideJob(run)) return starting(unthreaded, run, sideJob(job));
  return job ? starting(unthreaded, undefined, sideJob(job)) : undefined;
}

/** A subagent whose task cannot be read in any tool call: ids say so, or it starts while another agent waits. */
function placeSubagent(unthreaded: UnthreadedCall, candidates: readonly Run[]): Position | undefined {
  const { hints, envelope, outline } = unthreaded;
  const waiting = threadsWith(hints.sessionId ?? envelope.launchId, candidates).filter(({ step }) =>
    step.output.some(isToolCall),
  );
  if (hints.agentId) {
    const run = runByIds(unthreaded, candidates);
    const isParent = ({ step: { call } }: Found): boolean =>
      hints.parentAgentId && call.hints.agentId ? hints.parentAgentId === call.hints.agentId : call.role === 'main';
    const parent = waiting.find((head) => head.run === run && isParent(head) && waitSince(unthreaded, head.step) >= 0);
    return run && starting(unthreaded, run, subagent(hints, parent && pendingSpawn(parent)));
  }
  const parent = waiting.find(({ step }) => step.call.role === 'main');
  if (!parent || sameAgent(outlineStep(parent.step), outline)) return undefined;
  return starting(unthreaded, parent.run, subagent(hints, pendingSpawn(parent)));
}

/** Places a call that continues no other. `warmUp` is the run of the warm-up that it names. */
export function placeNewThread(unthreaded: UnthreadedCall, candidates: readonly Run[], warmUp?: Run): Position {
  const newRun = starting(unthreaded, undefined, { role: 'main' });
  if (declaredJob(unthreaded)) return placeSideJob(unthreaded, candidates) ?? newRun;
  if (unthreaded.hints.agentId) return placeSubagent(unthreaded, candidates) ?? newRun;
  const inRun = acts(unthreaded) ? placeSubagent : placeSideJob;
  return afterPrelude(unthreaded, candidates, warmUp) ?? inRun(unthreaded, candidates) ?? newRun;
}
