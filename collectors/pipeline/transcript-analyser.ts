import { STUB_TEXT } from '../../schemas/playback.ts';
import type { TakenChunk } from '../../schemas/transcript.ts';
import type { PriceBook } from '../../schemas/usage.ts';
import { nameProject } from '../analysis/analyse-call.ts';
import { measureQuantities } from '../analysis/attribution/quantities.ts';
import { RunLog } from '../analysis/run/run-log.ts';
import { appendWrittenCall, findStep } from '../analysis/transcripts/append.ts';
import { readTimes, type WrittenCall } from '../analysis/transcripts/conversation.ts';
import { describeAnswer, inOtherSession, type Sighting } from '../analysis/transcripts/twins.ts';
import { callKey, type Generation } from '../store/generation.ts';
import type { DerivedBatch } from './derived-batch.ts';
import type { RunDirectory } from './run-directory.ts';
import type { ReadChunk } from './transcript-reading.ts';

/** What is already stored of some chunks' calls and sessions. It is updated as the chunks are analysed. */
export interface Known {
  runIdsByCall: Map<string, string>;
  /** The latest first. A session has several runs when it passed through the proxy only from some point on. */
  runIdsBySession: Map<string, string[]>;
  /** The proxy's record of a call, by the transcript's id for it. */
  twins: Map<string, { id: string; runId: string; copied: boolean }>;
  deletedSessions: ReadonlySet<string>;
  /** The run of each answer that a replay or a dry run gave, by `playedKey`. */
  played: Map<string, string>;
}

type AnalysedChunk = Pick<TakenChunk, 'runIds' | 'calls'>;

function sessionKey(sessionId: string): string {
  return `session:${sessionId}`;
}

/** A replay's transcript repeats the call ids of its recording's. */
function playedKey(sessionId: string, callId: string): string {
  return `${sessionId} ${callId}`;
}

/** Adds transcripts' calls to their sessions' runs, except calls already known from the proxy or another transcript. */
export class TranscriptAnalyser {
  constructor(
    private readonly generation: Generation,
    private readonly runs: RunDirectory,
    private readonly batch: DerivedBatch,
    private readonly prices: () => PriceBook,
  ) {}

  /**
   * Many chunks at once cost no more queries than one. Everything before them must have been saved, except the chunks
   * that were analysed with `unsaved`.
   */
  async lookUp(chunks: ReadChunk[], deletedSessions: ReadonlySet<string>, unsaved?: Known): Promise<Known> {
    const { generation } = this;
    const written = new Map<string, Sighting>();
    for (const { events, conversation, undatedAt } of chunks) {
      for (const { event, sessionId } of events) {
        if (event.type !== 'answer') continue;
        const id = conversation.callId(event);
        written.set(playedKey(sessionId, id), describeAnswer(event, id, sessionId, undatedAt));
      }
    }
    const played = await this.#findPlayed(written);
    const sightings = new Map(
      [...written].filter(([key]) => !played.has(key)).map(([, sighting]) => [sighting.transcriptCallId, sighting]),
    );
    const runIdsByCall = await generation.runIdsByCall([...sightings.keys()]);
    const runIdsBySession = await generation.runIdsByKey([
      ...new Set([...sightings.values()].map(({ sessionId }) => sessionKey(sessionId))),
    ]);
    for (const [id, runId] of unsaved?.runIdsByCall ?? []) if (sightings.has(id)) runIdsByCall.set(id, runId);
    for (const [key, ids] of unsaved?.runIdsBySession ?? [])
      if (runIdsBySession.has(key)) runIdsBySession.set(key, ids);
    const unstored = [...sightings.values()].filter(({ transcriptCallId }) => !runIdsByCall.has(transcriptCallId));
    const found = (await generation.overlaps.has('proxy'))
      ? await generation.overlaps.findTwins('proxy', unstored)
      : [];
    const twins: Known['twins'] = new Map();
    for (const [index, sighting] of unstored.entries()) {
      const twin = found[index];
      if (twin) twins.set(sighting.transcriptCallId, { ...twin, copied: inOtherSession(sighting, twin) });
    }
    return { runIdsByCall, runIdsBySession, twins, played, deletedSessions };
  }

  async #findPlayed(written: Map<string, Sighting>): Promise<Known['played']> {
    const { overlaps } = this.generation;
    const found = (await overlaps.has('playback')) ? await overlaps.findTwins('playback', [...written.values()]) : [];
    return new Map([...written.keys()].flatMap((key, index) => (found[index] ? [[key, found[index].runId]] : [])));
  }

  /** Takes the chunks that were looked up, in order. */
  async analyse(chunk: ReadChunk, known: Known): Promise<AnalysedChunk> {
    const { transcriptId, conversation, undatedAt } = chunk;
    const [runIds, prices] = [new Set<string>(), this.prices()];
    let calls = 0;
    // Counted in one go, the vocabulary stays in the processor's cache.
    for (const { event } of chunk.events)
      for (const block of 'blocks' in event ? event.blocks : []) if (block.part !== 'tools') measureQuantities(block);
    for (const { event, sessionId } of chunk.events) {
      if (event.type !== 'answer' || known.deletedSessions.has(sessionId) || event.blocks[0]?.text === STUB_TEXT) {
        conversation.apply(event, undatedAt);
        continue;
      }
      const [id, key] = [conversation.callId(event), sessionKey(sessionId)];
      const twin = known.twins.get(id);
      const playedIn = known.played.get(playedKey(sessionId, id));
      const storedIn = playedIn ?? twin?.runId ?? known.runIdsByCall.get(id);
      const own = known.runIdsBySession.get(key) ?? [];
      if (storedIn !== undefined && (playedIn || (twin ? twin.copied : !own.includes(storedIn)))) {
        this.batch.addTranscript({
          transcript_id: transcriptId,
          session_id: sessionId,
          run_id: storedIn,
          copied: true,
        });
        conversation.apply(event, undatedAt);
        continue;
      }
      const run =
        (await this.#findRun(storedIn ? [storedIn] : own, readTimes(event, undatedAt).endedAt)) ??
        new RunLog(storedIn ?? id, '');
      conversation.apply(event, undatedAt, (written) => {
        if (twin) return this.#markTwin(run, twin.id, written);
        const earlier = storedIn === undefined ? undefined : findStep(run, id);
        const subagent = event.agentId === undefined ? undefined : chunk.findSubagent(event.agentId);
        const placed = appendWrittenCall(run, written, { earlier, subagent, prices });
        if (placed) this.batch.add({ call: placed.step.call, placed, keys: [] });
      });
      if (!own.includes(run.id)) {
        known.runIdsBySession.set(key, [run.id, ...own]);
        this.batch.addKeys(run.id, [key]);
      }
      this.batch.addTranscript({ transcript_id: transcriptId, session_id: sessionId, run_id: run.id, copied: false });
      known.runIdsByCall.set(id, run.id);
      runIds.add(run.id);
      if (storedIn === undefined) calls++;
      await this.batch.pause();
    }
    return { runIds: [...runIds], calls };
  }

  /** The latest of the runs that had begun by a time, or else the earliest. */
  async #findRun(runIds: string[], at: number): Promise<RunLog | undefined> {
    let run: RunLog | undefined;
    for (const id of runIds) {
      run = (await this.runs.run(id)) ?? run;
      if (run && (run.steps[0]?.call.startedAt ?? 0) <= at) break;
    }
    return run;
  }

  /** The proxy's record stays, and learns the transcript's id, so that links to that id still lead to it. */
  #markTwin(run: RunLog, twinId: string, { arrival, folder }: WrittenCall): void {
    const step = run.step(twinId);
    if (!step) return;
    step.call.transcriptCallId = arrival.envelope.id;
    this.batch.addKeys(run.id, [callKey(arrival.envelope.id)]);
    this.batch.update(run, [step, ...nameProject(run, folder)]);
  }
}
