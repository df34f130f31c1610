import { sumBy } from '../../catalog/group-by.ts';
import { maskSecrets } from '../../catalog/secrets.ts';
import type { Config } from '../../schemas/config.ts';
import type { TakenChunk, TranscriptChunk } from '../../schemas/transcript.ts';
import type { Store } from '../store/store.ts';
import type { Progress } from '../store/transcripts.ts';
import type { CrashGuard } from './crash-guard.ts';
import type { RawBatch } from './raw-batch.ts';
import type { Known, TranscriptAnalyser } from './transcript-analyser.ts';
import { TranscriptReading, type ReadChunk } from './transcript-reading.ts';

interface Needs {
  store: Store;
  guard: CrashGuard;
  config(): Config;
  analyser: TranscriptAnalyser;
  raw: RawBatch;
  /** Writes all that has been analysed so far. More may be analysed while it runs. */
  save(): Promise<void>;
}

interface WaitingChunk {
  read: ReadChunk;
  /** Its place among its transcript's chunks. */
  number: number;
  result: TakenChunk;
}

const REPLAY_BYTES = 3 * 2 ** 20;

/** The `Recorder`'s part that takes transcripts through the stages. */
export class TranscriptRecorder {
  readonly #reading = new TranscriptReading();

  constructor(private readonly needs: Needs) {}

  /**
   * Analyses and saves batches of chunks, each while the store writes the one before. A chunk that does not follow its
   * transcript's cursor is left out. `onSaved` is told of every chunk, in order.
   */
  async add(
    first: TranscriptChunk[],
    next: () => Promise<TranscriptChunk[] | undefined>,
    onSaved: (taken: TakenChunk) => void,
  ): Promise<void> {
    const { store, guard, config, analyser, raw } = this.needs;
    const deleted = await store.transcripts.deleted();
    for (const id of await store.textFreeCalls.sessionIds()) deleted.sessionIds.add(id);
    await this.needs.save();
    const unsaved: TakenChunk[] = [];
    const waiting: WaitingChunk[] = [];
    const progress = new Map<string, Progress>();
    let known: Known | undefined;
    let saving: Promise<void> | undefined;
    const save = async (): Promise<void> => {
      const taken = unsaved.splice(0);
      await this.needs.save();
      for (const each of taken) onSaved(each);
    };
    const analyseWaiting = async (): Promise<void> => {
      const reads = waiting.map(({ read }) => read);
      const found = (known = await analyser.lookUp(reads, deleted.sessionIds, known));
      // Begun only now, since a query would wait behind its inserts.
      saving = save();
      // Avoids an unhandled rejection. The next `await saving` still throws.
      saving.catch(() => undefined);
      for (const { read, number, result } of waiting.splice(0)) {
        Object.assign(result, await guard.watch(read.transcriptId, () => analyser.analyse(read, found)));
        raw.addChunk(result.chunk, number);
      }
    };
    try {
      for (let batch: typeof first | undefined = first; batch; batch = await next()) {
        await saving;
        const unknownIds = batch.map(({ id }) => id).filter((id) => !progress.has(id));
        for (const [id, stored] of await store.transcripts.progress(unknownIds)) progress.set(id, stored);
        const taken: TakenChunk[] = [];
        for (const unmasked of batch) {
          const chunk = config().maskSecrets ? maskChunk(unmasked) : unmasked;
          const stored = progress.get(chunk.id);
          const skipped = deleted.cursors.has(chunk.id);
          const result: TakenChunk = { chunk, runIds: [], calls: 0, skipped, cursor: stored?.cursor };
          taken.push(result);
          if (skipped || chunk.after !== stored?.cursor || guard.hasKilled(chunk.id)) continue;
          if (stored && !chunk.restart && !this.#reading.has(chunk.id)) {
            await analyseWaiting();
            await saving;
            await save();
            await this.replay([chunk.id]);
            known = undefined;
          }
          const read = this.#reading.read(stored ? chunk : { ...chunk, restart: true });
          result.skipped = deleted.sessionIds.has(read.sessionId);
          // Lines are deleted with their run, so those that have no run yet are not kept.
          const hasNoRun = !stored && chunk.end && !read.events.some(({ event }) => event.type === 'answer');
          if (result.skipped || hasNoRun) {
            this.#reading.forget(chunk.id);
            continue;
          }
          progress.set(chunk.id, { cursor: chunk.cursor, chunks: (stored?.chunks ?? 0) + 1 });
          result.cursor = chunk.cursor;
          waiting.push({ read, number: stored?.chunks ?? 0, result });
        }
        await analyseWaiting();
        unsaved.push(...taken);
      }
    } finally {
      // No write may outlive the task, since a deletion could be next.
      await saving;
    }
    await save();
  }

  /** Derives and saves the calls of stored transcripts that the generation lacks. Resolves to their number. */
  async replay(ids: string[], signal?: AbortSignal): Promise<number> {
    const { store, analyser } = this.needs;
    const { sessionIds } = await store.transcripts.deleted();
    let [waiting, bytes, calls] = [[] as ReadChunk[], 0, 0];
    const analyseWaiting = async (): Promise<void> => {
      const known = await analyser.lookUp(waiting, sessionIds);
      for (const read of waiting) calls += (await analyser.analyse(read, known)).calls;
      [waiting, bytes] = [[], 0];
      await this.needs.save();
    };
    for (const id of ids) {
      this.#reading.forget(id);
      for await (const chunk of store.transcripts.read(id)) {
        signal?.throwIfAborted();
        waiting.push(this.#reading.read(chunk));
        bytes += sumBy(chunk.lines, ({ length }) => length);
        if (bytes >= REPLAY_BYTES) await analyseWaiting();
      }
    }
    await analyseWaiting();
    return calls;
  }
}

function maskChunk({ records, ...chunk }: TranscriptChunk): TranscriptChunk {
  return { ...chunk, lines: chunk.lines.map((line) => Buffer.from(maskSecrets(line.toString()).text)) };
}
