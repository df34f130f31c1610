import { normaliseRoute } from '../../../catalog/formats/routes.ts';
import type { Run } from '../../../schemas/run.ts';
import type { Position, UnthreadedCall } from './arrival.ts';
import { runByIds } from './new-thread.ts';
import { following, sideJob, starting, waitSince } from './positions.ts';
import { threadHeads } from './run-index.ts';
import { hasRoomForSideJob } from './side-jobs.ts';

const MAX_PAUSE_MS = 600_000;
const MAX_CALLS_IN_A_RUN = 1000;

function continuesBurst(unthreaded: UnthreadedCall, { steps }: Run): boolean {
  const last = steps.at(-1);
  if (!last || steps.length >= MAX_CALLS_IN_A_RUN || waitSince(unthreaded, last) > MAX_PAUSE_MS) return false;
  return last.call.launchId === unthreaded.envelope.launchId && steps.every(({ call }) => call.format === 'generic');
}

/**
 * Embeddings, images and the like hold no conversation to follow. Each route is one side thread, in the run that ids
 * name or else in a run of such calls, so that indexing a project does not make a thousand runs.
 */
export function placeGenericCall(unthreaded: UnthreadedCall, candidates: readonly Run[]): Position {
  const byIds = runByIds(unthreaded, candidates);
  const run = byIds && hasRoomForSideJob(byIds) ? byIds : candidates.find((each) => continuesBurst(unthreaded, each));
  const name = normaliseRoute(unthreaded.envelope.path).split(/[/:]/).at(-1);
  const head =
    run && threadHeads(run).find(({ step }) => step.call.format === 'generic' && step.call.threadName === name);
  return head ? following(head, 'continues', { previousCallId: null }) : starting(unthreaded, run, sideJob(name));
}
