import { merge } from '../../../catalog/merge.ts';
import type { Run } from '../../../schemas/run.ts';
import { findAnchor, type Anchor } from './anchor.ts';
import type { Arrival, Found, UnthreadedCall, Position } from './arrival.ts';
import { findCompacted } from './compaction.ts';
import { findLink, rebuildContext, type Context } from './context.ts';
import { placeAfter } from './continuation.ts';
import { adoptEarlyChildren } from './early-children.ts';
import { placeGenericCall } from './generic-calls.ts';
import { holdsEnd } from './likeness.ts';
import { findSpawned, placeNewThread } from './new-thread.ts';
import { outlineStep, outlineOfRequest } from './outline.ts';
import { correcting } from './positions.ts';
import { declaredJob } from './side-jobs.ts';
import { dropStrangers } from './strangers.ts';
import { findHandedOver, findNextInLine } from './successors.ts';
import { findByIds, findExtended, findRetried, likelyHeads } from './unanchored.ts';

export type { Arrival, Correction, Envelope } from './arrival.ts';
export { lookupKeys, publishedKeys } from './keys.ts';

/** A call's place in its run, its whole context, the working folder if its source names one, and the runs beside it. */
export type Placed = Omit<Position, 'run'> & Context & { folder?: string; neighbours?: readonly Run[] };

/** Whether the request has a side job's answer without its question, as when a summary is sent as the model's words. */
function quotesSideJob(unthreaded: UnthreadedCall, { step, outline }: Anchor): boolean {
  return step.call.role === 'side' && !declaredJob(unthreaded) && !holdsEnd(outline, unthreaded.outline);
}

/** The rules, from the strongest evidence to the weakest. */
function locate(
  unthreaded: UnthreadedCall,
  candidates: readonly Run[],
  link: Found | undefined,
  incomplete: boolean,
): Position {
  if (unthreaded.reading.format === 'generic') return placeGenericCall(unthreaded, candidates);
  const warmUp = link?.step.call.request.warmUp ? link.run : undefined;
  if (unthreaded.reading.request.facts.warmUp) return placeNewThread(unthreaded, link ? [link.run] : candidates);
  const handedOver = findHandedOver(unthreaded, link ? [link.run] : candidates);
  if (handedOver) return handedOver;
  if (link && !warmUp) return placeAfter(unthreaded, { ...link, outline: outlineStep(link.step) });
  const anchor = findAnchor(unthreaded, candidates);
  if (anchor && !quotesSideJob(unthreaded, anchor)) return placeAfter(unthreaded, anchor);
  const heads = likelyHeads(unthreaded, candidates);
  return (
    findRetried(unthreaded, heads) ??
    findExtended(unthreaded, heads) ??
    (declaredJob(unthreaded) ? undefined : findCompacted(unthreaded, heads)) ??
    findSpawned(unthreaded, candidates) ??
    findByIds(unthreaded, heads, incomplete) ??
    findNextInLine(unthreaded, heads) ??
    placeNewThread(unthreaded, candidates, warmUp)
  );
}

/** Finds a call's run, its thread and the call before it, among the runs that its `lookupKeys` led to. */
export function place(arrival: Arrival, runs: readonly Run[]): Position & Context {
  // Files may be imported in any order, and a call is no part of a run that began after it had ended.
  const begun = runs.filter(({ steps }) => (steps[0]?.call.startedAt ?? 0) <= arrival.envelope.endedAt);
  const [link, candidates] = [findLink(arrival.reading, begun), dropStrangers(arrival, begun)];
  const context = rebuildContext(arrival.reading, link);
  const unthreaded = merge(arrival, { blocks: context.blocks, outline: outlineOfRequest(context.blocks) });
  const position = locate(unthreaded, candidates, link, context.incomplete === true);
  return merge(context, correcting(position, position.run ? adoptEarlyChildren(unthreaded, position.run) : []));
}
