import { isDiskFull } from '../../schemas/user-error.ts';
import { Recorder, type RecorderNeeds } from './recorder.ts';

/** Lets one task write at a time. When a task fails, the recorder is dropped with all that it had not saved. */
export class WriteQueue {
  #recorder: Recorder | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #tasks = 0;

  constructor(private readonly needs: RecorderNeeds & { lost(): void }) {}

  get isBusy(): boolean {
    return this.#tasks > 0 || this.#recorder?.isEmpty === false;
  }

  /** Whether a task waits for the one that is running. */
  get isWanted(): boolean {
    return this.#tasks > 1;
  }

  run<Result>(task: (recorder: Recorder) => Promise<Result>): Promise<Result> {
    this.#tasks++;
    const result = this.#queue.then(async () => {
      try {
        if (this.#recorder?.isEmpty && !(await this.#recorder.isCurrent())) this.#recorder = undefined;
        return await task(this.#recorder ?? (await this.#open()));
      } catch (error) {
        this.#recorder = undefined;
        this.needs.lost();
        throw error;
      } finally {
        this.#tasks--;
      }
    });
    this.#queue = result.catch(() => undefined);
    return result;
  }

  /** Runs a deletion or a swap of generations with writes paused, then starts a recorder with empty caches. */
  runUpkeep(work: () => Promise<void>): Promise<void> {
    return this.run(async (recorder) => {
      await recorder.save().catch((error: unknown) => {
        // A deletion is how a full disk is freed. The unsaved calls are still in the journal.
        if (!isDiskFull(error)) throw error;
        this.needs.lost();
      });
      this.#recorder = undefined;
      await this.needs.store.upkeep.perform(work);
      await this.#open();
    });
  }

  /** For reading runs and calls, which never waits for a writer. */
  async peek(): Promise<Pick<Recorder, 'runs' | 'generation'>> {
    const { store } = this.needs;
    const held = this.#recorder;
    if (held && !store.database.engine.shared) return held;
    const { number } = await store.current();
    return held?.generation.number === number ? held : new Recorder(this.needs, store.generation(number));
  }

  async #open(): Promise<Recorder> {
    const { store } = this.needs;
    const epoch = await store.upkeep.epoch();
    return (this.#recorder = new Recorder(this.needs, store.generation((await store.current()).number), epoch));
  }
}
