import type { Placement } from '../../../schemas/call.ts';
import type { Run, Step } from '../../../schemas/run.ts';
import type { Arrival, Correction, Found, Position } from './arrival.ts';

export type Identity = Pick<Placement, 'role' | 'threadName' | 'startedBy'>;

/** Clocks on the two sides of an abort differ by about this much. */
const CLOCK_SLACK_MS = 50;

export function startedAfter({ envelope }: Arrival, { call }: Step): boolean {
  return envelope.startedAt >= call.endedAt - CLOCK_SLACK_MS;
}

export function waitSince({ envelope }: Arrival, { call }: Step): number {
  return envelope.startedAt - call.endedAt;
}

export function threadIdentity({ call }: Step): Identity & Pick<Placement, 'threadId'> {
  const { threadId, role, threadName, startedBy } = call;
  return { threadId, role, ...(threadName && { threadName }), ...(startedBy && { startedBy }) };
}

export function following(
  { run, step }: Found,
  relation: Placement['relation'],
  changes?: Partial<Placement>,
): Position {
  const link = { previousCallId: step.call.id, relation, step: step.call.step + 1 };
  return { run, placement: Object.assign(threadIdentity(step), link, changes), corrections: [] };
}

/** A new thread. With `from`, it starts with that call's context. */
export function starting({ envelope }: Arrival, run: Run | undefined, identity: Identity, from?: Step): Position {
  const link = { previousCallId: from?.call.id ?? null, relation: from ? 'fork' : 'first' } as const;
  return { run, placement: { threadId: envelope.id, ...identity, ...link, step: 1 }, corrections: [] };
}

export function sideJob(threadName?: string): Identity {
  return { role: 'side', ...(threadName && { threadName }) };
}

/** Makes a thread of its own out of calls that were taken to be part of another, or to have another role. */
export function splitOff(steps: readonly Step[], identity: Identity): Correction[] {
  const threadId = steps[0]?.call.id;
  return steps.map(({ call }, index) => ({
    callId: call.id,
    placement: {
      threadName: undefined,
      startedBy: undefined,
      ...identity,
      threadId,
      step: index + 1,
      ...(index === 0 && { relation: call.previousCallId ? 'fork' : 'first' }),
    },
  }));
}

export function correcting(position: Position, corrections: Correction[]): Position {
  return { ...position, corrections: [...position.corrections, ...corrections] };
}
