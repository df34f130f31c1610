import { groupBy } from '../../catalog/group-by.ts';
import { isToolCall } from '../../collectors/analysis/threads/outline.ts';
import { measureSimilarity, nameAnswer, type Fingerprint } from './fingerprint.ts';
import type { RecordedCall } from './recording.ts';

export interface Match {
  recorded: RecordedCall;
  /** `position`: the request does not go on from the answer that the recorded one did. `again`: see `#findDropped`. */
  by: 'history' | 'position' | 'again';
}

/** On a tie, the earliest call wins. */
function findMostAlike(fingerprint: Fingerprint, calls: RecordedCall[]): RecordedCall | undefined {
  const scores = calls.map((call) => measureSimilarity(fingerprint, call.fingerprint));
  return calls[scores.indexOf(Math.max(...scores))];
}

/** How far each recorded thread has been played, and so which answer a request gets. */
export class Positions {
  /** What is left of each thread, by its id. */
  readonly #queues: Map<string, RecordedCall[]>;
  /** The latest call that each agent of the harness was played. The main agent has no id. */
  readonly #latest = new Map<string | undefined, RecordedCall>();
  readonly #repeated = new Set<RecordedCall>();
  readonly played: RecordedCall[] = [];

  constructor(calls: readonly RecordedCall[]) {
    this.#queues = groupBy(calls, ({ step }) => step.call.threadId);
  }

  get unplayed(): RecordedCall[] {
    return [...this.#queues.values()].flat();
  }

  findLatest({ agentId }: Pick<Fingerprint, 'agentId'>): RecordedCall | undefined {
    return this.#latest.get(agentId);
  }

  take(fingerprint: Fingerprint): Match | undefined {
    const match = this.#find(fingerprint);
    if (!match) return undefined;
    const { recorded } = match;
    if (match.by === 'again') {
      this.#repeated.add(recorded);
      return match;
    }
    const queue = this.#queues.get(recorded.step.call.threadId) ?? [];
    queue.splice(0, queue.indexOf(recorded) + 1);
    this.played.push(recorded);
    if (!fingerprint.job && recorded.step.call.role !== 'side') this.#latest.set(fingerprint.agentId, recorded);
    return match;
  }

  #find(fingerprint: Fingerprint): Match | undefined {
    const open = [...this.#queues.values()].map((queue) =>
      queue.filter((call) => call.fingerprint.kind === fingerprint.kind),
    );
    const heads = open.flatMap(([head]) => head ?? []);
    const follows = (call: RecordedCall): boolean => call.fingerprint.follows === fingerprint.follows;
    const own = this.findLatest(fingerprint);
    // A request with no history and no tools is some side job, and must not start a task that had tools.
    const canOpen = (call: RecordedCall): boolean =>
      fingerprint.follows !== undefined || fingerprint.hasTools || !call.fingerprint.hasTools;
    // A resumed harness goes on from the middle of a thread.
    const further = (): RecordedCall[] =>
      fingerprint.follows ? open.flatMap((queue) => queue.find(follows) ?? []) : [];
    const exact =
      findMostAlike(fingerprint, heads.filter(follows).filter(canOpen)) ?? findMostAlike(fingerprint, further());
    if (exact) return { recorded: exact, by: 'history' };
    const dropped = this.#findDropped(fingerprint);
    if (dropped) return { recorded: dropped, by: 'again' };
    // One summary cannot stand in for another, but any title will do.
    if (fingerprint.job === 'summariser') return undefined;
    const next =
      fingerprint.job || !own
        ? findMostAlike(
            fingerprint,
            heads.filter((call) => canOpen(call) && (fingerprint.job || this.#isUnopened(call))),
          )
        : heads.find((call) => call.step.call.threadId === own.step.call.threadId && canOpen(call));
    return next && { recorded: next, by: fingerprint.job ? 'history' : 'position' };
  }

  /**
   * The agent's latest answer, if the harness stopped reading before its tool calls, as Codex does when a subagent
   * writes. The task needs those calls, so it is played once more.
   */
  #findDropped(fingerprint: Fingerprint): RecordedCall | undefined {
    const latest = this.findLatest(fingerprint);
    if (!latest || !fingerprint.follows || latest.fingerprint.kind !== fingerprint.kind || this.#repeated.has(latest))
      return undefined;
    const { output } = latest.step;
    const firstCall = output.findIndex(isToolCall);
    const before = [latest.fingerprint.follows, ...output.slice(0, firstCall).map(nameAnswer)];
    return firstCall >= 0 && before.includes(fingerprint.follows) ? latest : undefined;
  }

  #isUnopened({ step }: RecordedCall): boolean {
    return !this.played.some((call) => !call.fingerprint.job && call.step.call.threadId === step.call.threadId);
  }
}
