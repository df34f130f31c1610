import type { Call } from '../../../schemas/call.ts';
import type { ResponseFacts } from '../../../schemas/reading.ts';
import type { AnswerEvent } from '../../../schemas/transcript.ts';
import { readTimes } from './conversation.ts';

/** What tells whether the proxy and a transcript saw the same call. An empty id or a zero count is not known. */
export interface Sighting {
  sessionId: string;
  answerId: string;
  startedAt: number;
  endedAt: number;
  /** As the provider reported it. */
  contextTokens: number;
  outputTokens: number;
  /** The id under which a transcript has this call. */
  transcriptCallId: string;
  /** It is of a replay or a dry run. */
  isPlayed?: boolean;
}

/** A transcript notes when a line was written, which is only near the time of the call. */
export const TWIN_SLACK_MS = { withId: 3_600_000, withoutId: 30_000 };

type Counts = Pick<Sighting, 'contextTokens' | 'outputTokens'>;

function countTokens({ contextTokens = 0, passes }: ResponseFacts, output = 0): Counts {
  return { contextTokens, outputTokens: passes.reduce((sum, { usage }) => sum + usage.output, 0) || output };
}

export function describeAnswer(answer: AnswerEvent, id: string, sessionId: string, undatedAt: number): Sighting {
  const ids = { sessionId, answerId: answer.facts.id ?? '', transcriptCallId: id };
  return Object.assign(ids, readTimes(answer, undatedAt), countTokens(answer.facts, answer.outputTokens));
}

export function describeCall(
  call: Pick<Call, 'startedAt' | 'endedAt' | 'hints' | 'response' | 'playedUsage'>,
): Sighting {
  const { startedAt, endedAt, hints, response, playedUsage } = call;
  const ids = { sessionId: hints.sessionId ?? '', answerId: response.id ?? '', transcriptCallId: '' };
  return { ...ids, startedAt, endedAt, ...(playedUsage ? { ...playedUsage, isPlayed: true } : countTokens(response)) };
}

export function inOtherSession(a: Sighting, b: Sighting): boolean {
  return a.sessionId !== '' && b.sessionId !== '' && a.sessionId !== b.sessionId;
}

/**
 * Tells a replay's own transcript from its recording's, which has equal ids and counts but another session and time.
 */
function mayBeSameCall(played: Sighting, written: Sighting): boolean {
  return !inOtherSession(played, written) && written.endedAt >= Math.floor(played.startedAt / 1000) * 1000;
}

function isSameCall(a: Sighting, b: Sighting): boolean {
  if ((a.isPlayed && !mayBeSameCall(a, b)) || (b.isPlayed && !mayBeSameCall(b, a))) return false;
  if (a.transcriptCallId && b.transcriptCallId) return a.transcriptCallId === b.transcriptCallId;
  const apartMs = Math.max(a.startedAt - b.endedAt, b.startedAt - a.endedAt);
  const sameCounts =
    a.contextTokens && b.contextTokens
      ? a.contextTokens === b.contextTokens
      : a.outputTokens > 0 && a.outputTokens === b.outputTokens;
  if (!a.answerId || !b.answerId) return sameCounts && apartMs <= TWIN_SLACK_MS.withoutId && !inOtherSession(a, b);
  // A fork's copy has another session. Some local servers give every answer one id, so the counts must agree too.
  return (
    a.answerId === b.answerId && apartMs <= TWIN_SLACK_MS.withId && (sameCounts || !a.contextTokens || !b.contextTokens)
  );
}

/** Two sightings of one call share at least one of these. */
function listClues({ answerId, contextTokens, outputTokens }: Sighting): string[] {
  return Object.entries({ answerId, contextTokens, outputTokens }).flatMap(([name, value]) =>
    value ? `${name} ${value}` : [],
  );
}

/** Pairs each call with the other source's sighting of it, if there is one. None of `others` is used twice. */
export function matchTwins<Other extends Sighting>(
  calls: readonly Sighting[],
  others: readonly Other[],
): (Other | undefined)[] {
  const byClue = new Map<string, Other[]>();
  for (const other of others) {
    for (const clue of listClues(other)) if (!byClue.get(clue)?.push(other)) byClue.set(clue, [other]);
  }
  const used = new Set<Other>();
  return calls.map((call) => {
    const distance = ({ endedAt }: Sighting): number => Math.abs(endedAt - call.endedAt);
    const [twin] = listClues(call)
      .flatMap((clue) => byClue.get(clue) ?? [])
      .filter((other) => !used.has(other) && isSameCall(call, other))
      .sort((a, b) => distance(a) - distance(b));
    if (twin) used.add(twin);
    return twin;
  });
}
