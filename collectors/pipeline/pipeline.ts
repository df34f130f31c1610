import type { Call } from '../../schemas/call.ts';
import { keepsContent } from '../../schemas/config.ts';
import type { Exchange } from '../../schemas/exchange.ts';
import type { Run } from '../../schemas/run.ts';
import type { TakenChunk, TranscriptChunk } from '../../schemas/transcript.ts';
import { errorMessage, UserError } from '../../schemas/user-error.ts';
import { toShownRun } from '../analysis/text-free/copies.ts';
import { findStep } from '../analysis/transcripts/append.ts';
import { isTranscriptCallId } from '../analysis/transcripts/conversation.ts';
import { deleteRuns } from '../store/deletion.ts';
import type { Saved } from './derived-batch.ts';
import { expireText } from './expire-text.ts';
import { JournalFollower, type Journal } from './journal-follower.ts';
import { rebuildAll, rebuildOverlaps } from './rebuild.ts';
import type { RecorderNeeds } from './recorder.ts';
import { SlowDetection } from './slow-detection.ts';
import { WriteQueue } from './write-queue.ts';

const TEXT_IN_MEMORY_MS = 3600_000;

export interface Imported {
  added: number;
  /** Their ids were stored already. */
  skipped: number;
}

/** Everything that changes the stored calls, and the runs as the analysis knows them. */
export class Pipeline {
  readonly #queue: WriteQueue;
  readonly #follower: JournalFollower;
  readonly #closing = new AbortController();
  readonly #slow: SlowDetection;
  #rebuilding: Promise<number> | undefined;
  #textFreeCallAt = -Infinity;
  #merging: Promise<void> = Promise.resolve();

  constructor(private readonly needs: RecorderNeeds & { journal: Journal; reanalysed(): void }) {
    const saved = (batch: Saved): void => {
      needs.journal.commit();
      if (batch.liveSteps.some(({ step }) => step.call.content)) this.#textFreeCallAt = performance.now();
      if (batch.runIds.length > 0) needs.saved(batch);
      this.#slow.add(batch.runIds);
      if (batch.overlaps) void this.mergeOverlaps();
    };
    this.#queue = new WriteQueue({ ...needs, saved, lost: () => this.#follower.readAgain() });
    this.#slow = new SlowDetection(this.#queue, this.#closing.signal);
    this.#follower = new JournalFollower(needs.journal, this.#queue);
  }

  followJournal(): void {
    this.#follower.follow();
  }

  /** A run that began as a transcript's is still found by that id once the proxy's record has taken its place. */
  async run(id: string): Promise<Run | undefined> {
    const { runs, generation } = await this.#queue.peek();
    const run = await runs.run(id);
    const movedTo = !run && isTranscriptCallId(id) && (await generation.runIdsByCall([id])).get(id);
    const found = movedTo ? await runs.run(movedTo) : run;
    return found && toShownRun(found);
  }

  async call(id: string): Promise<Call | undefined> {
    const call = await (await this.#queue.peek()).generation.call(id);
    if (!isTranscriptCallId(id) || (call && call.role !== 'other')) return call;
    const run = await this.run(id);
    return run && findStep(run, id)?.call;
  }

  /** The number of finished exchanges that cannot be queried yet. Asking brings the next save forward. */
  pending(): number {
    return this.#follower.pending();
  }

  /** Whether anything is being written or rebuilt, or waits to be saved, or a run that may go on has its only text in memory. */
  isBusy(): boolean {
    return (
      this.#queue.isBusy ||
      this.#rebuilding !== undefined ||
      performance.now() - this.#textFreeCallAt < TEXT_IN_MEMORY_MS
    );
  }

  /** Resolves once all that the journal holds now can be queried. */
  async caughtUp(): Promise<void> {
    await this.#follower.catchUp();
    await this.#merging;
  }

  /** Resolves once the calls can be queried. */
  async importExchanges(exchanges: Exchange[]): Promise<Imported> {
    let added = 0;
    await this.#queue.run(async (recorder) => {
      await recorder.save();
      const known = await recorder.generation.storedCallIds(exchanges.map(({ id }) => id));
      for (const exchange of exchanges) {
        if (known.has(exchange.id)) continue;
        known.add(exchange.id);
        await recorder.addExchange(exchange, 'import');
        added++;
      }
      await recorder.save();
    });
    await this.#merging;
    return { added, skipped: exchanges.length - added };
  }

  /** Where each transcript has been read to, those of deleted runs included. */
  async transcriptCursors(): Promise<Map<string, string>> {
    const { transcripts } = this.needs.store;
    const { cursors } = await transcripts.deleted();
    for (const [id, { cursor }] of await transcripts.progress()) cursors.set(id, cursor);
    return cursors;
  }

  /**
   * Resolves once the calls can be queried. The journal goes first, since it may hold the proxy's record of them. One task
   * takes batch after batch until another writer waits.
   */
  async importTranscripts(
    batches: AsyncGenerator<TranscriptChunk[]>,
    onSaved: (taken: TakenChunk) => void,
  ): Promise<void> {
    const isAllowed = (): boolean => keepsContent(this.needs.config(), '');
    const next = async (): Promise<TranscriptChunk[] | undefined> =>
      isAllowed() && !this.#queue.isWanted ? (await batches.next()).value : undefined;
    for await (const first of batches) {
      if (!isAllowed())
        throw new UserError(
          'the config has `content: none`, and a transcript cannot be read without storing its lines.',
        );
      await this.caughtUp();
      await this.#queue.run((recorder) => recorder.transcripts.add(first, next, onSaved));
    }
  }

  /** Makes each call count once where the proxy's record came after a transcript's. What fails is tried at the next start. */
  mergeOverlaps(): Promise<void> {
    return (this.#merging = this.#merging
      .then(
        async () =>
          void ((await this.#deriveAgain((needs) => rebuildOverlaps(needs, this.#queue))) && this.needs.reanalysed()),
      )
      .catch((error: unknown) =>
        console.error(
          `harnesscope: could not join a transcript with the proxy's record: ${errorMessage(error).slice(0, 200)}`,
        ),
      ));
  }

  deleteRuns(runIds: string[]): Promise<void> {
    return this.#erase(() => deleteRuns(this.needs.store.database, runIds));
  }

  /** Deletes the runs' text, and keeps their figures. */
  expireText(runIds: string[]): Promise<void> {
    return this.#erase(() => expireText(this.needs, runIds));
  }

  /** Resolves to the number of calls. Asking while it is under way joins that rebuild. */
  reanalyse(): Promise<number> {
    this.#rebuilding ??= this.#rebuild().finally(() => (this.#rebuilding = undefined));
    return this.#rebuilding;
  }

  /** Stores what it can of the journal in the time given. The rest waits there for the next start. */
  async close(withinMs: number): Promise<void> {
    this.#closing.abort();
    await this.#rebuilding?.catch(() => undefined);
    await this.#follower.close(withinMs);
    await this.#merging;
  }

  async #erase(work: () => Promise<void>): Promise<void> {
    if (this.#rebuilding) throw new UserError('the runs are being analysed again. Delete them once that is done.');
    await this.#queue.runUpkeep(work);
    await this.needs.store.removeOldParts();
  }

  /** What slow detectors had found is gone from a run that is derived again, so they go over it once more. */
  async #deriveAgain<Result>(work: (needs: RecorderNeeds) => Promise<Result>): Promise<Result> {
    const runIds = new Set<string>();
    const result = await work({ ...this.needs, rebuilt: (batch) => batch.runIds.forEach((id) => runIds.add(id)) });
    this.#slow.add(runIds);
    return result;
  }

  async #rebuild(): Promise<number> {
    const calls = await this.#deriveAgain((needs) => rebuildAll(needs, this.#queue, this.#closing.signal));
    await this.mergeOverlaps();
    this.needs.reanalysed();
    return calls;
  }
}
