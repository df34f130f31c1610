import { merge } from '../../catalog/merge.ts';
import { decodeExchange } from '../../catalog/formats/encoding.ts';
import { maskExchange } from '../../catalog/mask-exchange.ts';
import { keepsContent, type Config } from '../../schemas/config.ts';
import type { Exchange, Origin } from '../../schemas/exchange.ts';
import type { FindingRecord } from '../../schemas/finding.ts';
import type { PriceBook } from '../../schemas/usage.ts';
import { priceCall } from '../analysis/analyse-call.ts';
import { toWorkingRun } from '../analysis/text-free/copies.ts';
import type { StandIns } from '../analysis/text-free/stand-ins.ts';
import { Splitter, type SplitBody } from '../store/bodies/splitter.ts';
import type { StoredExchange } from '../store/exchanges.ts';
import type { Generation } from '../store/generation.ts';
import type { Store } from '../store/store.ts';
import type { CrashGuard } from './crash-guard.ts';
import { DerivedBatch, type Saved } from './derived-batch.ts';
import { ExchangeAnalyser } from './exchange-analyser.ts';
import { RawBatch } from './raw-batch.ts';
import { RunDirectory } from './run-directory.ts';
import { TranscriptAnalyser } from './transcript-analyser.ts';
import { TranscriptRecorder } from './transcript-recorder.ts';

export interface RecorderNeeds {
  store: Store;
  guard: CrashGuard;
  config(): Config;
  prices(): PriceBook;
  standIns(): StandIns;
  /** Called after every save, also one with nothing to write. */
  saved(batch: Saved): void;
  /** Called instead of `saved` during a rebuild. */
  rebuilt?(batch: Saved): void;
}

const BATCH_CALLS = 400;
const BATCH_BYTES = 3 * 2 ** 20;

/**
 * Takes exchanges and transcripts through the stages, into one generation. After any method rejects, its memory is
 * ahead of the store, and it must be thrown away.
 */
export class Recorder {
  readonly runs: RunDirectory;
  readonly transcripts: TranscriptRecorder;
  readonly #raw = new RawBatch();
  /** For bodies that are only read. It must not be the one that remembers which pieces are stored. */
  readonly #splitter = new Splitter();
  readonly #exchanges: ExchangeAnalyser;
  readonly #derived: DerivedBatch;

  /** `epoch` is the store's upkeep epoch from before this recorder cached anything. A change makes its caches stale. */
  constructor(
    private readonly needs: RecorderNeeds,
    readonly generation: Generation,
    private readonly epoch?: number,
  ) {
    const { prices, standIns } = needs;
    this.runs = new RunDirectory(generation);
    this.#derived = new DerivedBatch(generation, this.runs);
    this.#exchanges = new ExchangeAnalyser({
      runs: this.runs,
      prices,
      standIns,
      launch: (id) => this.#derived.launch(id),
    });
    const analyser = new TranscriptAnalyser(generation, this.runs, this.#derived, prices);
    this.transcripts = new TranscriptRecorder({ ...needs, analyser, raw: this.#raw, save: () => this.save() });
  }

  get isEmpty(): boolean {
    return this.#raw.isEmpty && this.#derived.isEmpty;
  }

  async isCurrent(): Promise<boolean> {
    return (await this.needs.store.upkeep.epoch()) === this.epoch;
  }

  async addExchange(given: Exchange, origin: Origin): Promise<void> {
    const { guard, config } = this.needs;
    const exchange: Exchange = keepsContent(config(), given.label) ? given : { ...given, content: 'none' };
    const mask = (stored: StoredExchange): StoredExchange =>
      config().maskSecrets ? { ...stored, exchange: maskExchange(stored.exchange).exchange } : stored;
    const keep = (stored: StoredExchange): Promise<void> =>
      this.#analyseExchange(
        stored,
        exchange.content === 'none' ? this.#parseRequest(stored) : this.#raw.addExchange(stored),
      );
    const keepUnread = (): Promise<void> => keep({ ...mask({ exchange, origin }), unread: true });
    if (guard.hasKilled(exchange.id)) await keepUnread();
    else
      await guard.watch(exchange.id, () => {
        try {
          // Not awaited: only a failure to decode or split is caught here, and never one of the store.
          return keep(mask(merge(decodeExchange(exchange), { origin })));
        } catch {
          return keepUnread();
        }
      });
    await this.#saveIfFull();
  }

  /** Derives the calls of stored exchanges, and saves them. Resolves to their number. */
  async replayExchanges(exchanges: AsyncIterable<StoredExchange>, signal?: AbortSignal): Promise<number> {
    let calls = 0;
    for await (const stored of exchanges) {
      signal?.throwIfAborted();
      await this.#analyseExchange(stored, this.#parseRequest(stored));
      await this.#saveIfFull();
      calls++;
    }
    await this.save();
    return calls;
  }

  /** Like `replayExchanges`, for runs that keep no content. They are priced again, and keep their findings. */
  async replayTextFree(runIds: string[], signal?: AbortSignal): Promise<number> {
    let calls = 0;
    for (const id of runIds) {
      signal?.throwIfAborted();
      const run = await this.needs.store.textFreeCalls.loadRun(id);
      if (!run) continue;
      for (const { call } of run.steps) Object.assign(call, priceCall(call, this.needs.prices()));
      this.#derived.addStoredRun(toWorkingRun(run));
      calls += run.steps.length;
      await this.#saveIfFull();
    }
    await this.save();
    return calls;
  }

  /** Sets and saves a call's findings. Does nothing if the call was deleted after they were found. */
  async replaceFindings(runId: string, callId: string, findings: readonly FindingRecord[]): Promise<void> {
    const run = await this.runs.run(runId);
    const step = run?.step(callId);
    if (!run || !step) return;
    run.setFindings(step, findings);
    this.#derived.update(run, [step]);
    await this.save();
  }

  async save(): Promise<void> {
    const textFree = this.#derived.textFreeSteps;
    const hasRaw = !this.#raw.isEmpty || textFree.length > 0;
    const [writeDerived, chunks] = [this.#derived.take(), this.#raw.takeChunks()];
    if (hasRaw) {
      await this.#raw.writeExchanges(this.needs.store);
      await this.needs.store.textFreeCalls.write(textFree);
      if (!(await this.isCurrent())) throw new Error('another server has deleted or rebuilt data');
    }
    const saved = await writeDerived();
    await this.needs.store.transcripts.write(chunks);
    this.needs.saved(saved);
  }

  /** For a request that is not stored now. Of the pieces that this cuts it into, the store may have none. */
  #parseRequest({ exchange, unread, pieces }: StoredExchange): SplitBody | undefined {
    if (unread) return undefined;
    const split = this.#splitter.split(exchange.request.body);
    for (const [text, hash] of split.textPieces) if (!pieces?.has(hash)) split.textPieces.delete(text);
    return split;
  }

  async #analyseExchange(stored: StoredExchange, split: SplitBody | undefined): Promise<void> {
    const analysis = stored.unread
      ? this.#exchanges.keepUnread(stored)
      : this.#exchanges.analyse(merge(stored, { parsedRequest: split?.value }));
    this.#derived.add(await analysis, split?.textPieces);
  }

  async #saveIfFull(): Promise<void> {
    if (this.#derived.size >= BATCH_CALLS || this.#raw.bytes >= BATCH_BYTES) await this.save();
    await this.#derived.pause();
  }
}
