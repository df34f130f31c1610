import path from 'node:path';
import { digest } from '../../../catalog/formats/common/blocks.ts';
import { sumBy } from '../../../catalog/group-by.ts';
import type { TranscriptFormat } from '../../../catalog/transcripts/index.ts';
import type { TakenChunk, TranscriptChunk } from '../../../schemas/transcript.ts';
import type { ImportProgress, TranscriptProblem } from '../../../schemas/views/transcripts.ts';
import { describeReadError } from '../files/bytes.ts';
import { openDocument } from './document.ts';
import type { ListedFile } from './find.ts';
import { identifyFile, readWholeText } from './identify.ts';
import { openLineFile } from './line-file.ts';
import { openOpenCodeDatabase, type OpenCodeDatabase } from './opencode-database.ts';
import { parseCursor, readNewChunks, type Transcript } from './transcript.ts';

const BATCH_BYTES = 10 * 2 ** 20;
const BATCH_CHUNKS = 200;
const FIRST_FEW = 5;
const PROBLEMS_KEPT_A_FILE = 20;
const PROBLEMS_KEPT = 200;

export interface TranscriptSink {
  transcriptCursors(): Promise<Map<string, string>>;
  /** Resolves once their calls can be queried. */
  importTranscripts(batches: AsyncGenerator<TranscriptChunk[]>, onSaved: (taken: TakenChunk) => void): Promise<void>;
}

/** A transcript that is opened only when its turn comes. */
interface Waiting {
  file: ListedFile;
  key: string;
  /** The key of the main conversation, if this is a subagent's. */
  parentKey?: string;
  open(): Promise<Transcript | undefined>;
}

/** Claude Code keeps the subagents of `ID.jsonl` under `ID/subagents/`. */
function findMainFile(file: string): string | undefined {
  const at = file.lastIndexOf(`${path.sep}subagents${path.sep}`);
  return at < 0 ? undefined : `${file.slice(0, at)}.jsonl`;
}

/** The conversations in one text file. Each has its own stamp, so that one which has not grown is not read again. */
async function listConversations(file: ListedFile, format: TranscriptFormat): Promise<Waiting[]> {
  const conversations = format.text?.split(await readWholeText(file.path)) ?? [];
  return conversations.map((records) => {
    const text = JSON.stringify(records);
    const part = { ...file, size: text.length, stamp: digest(file.path, text) };
    return { file: part, key: part.stamp, open: () => openDocument(part, { format, records }) };
  });
}

/** The newest conversation first, each followed by its subagents. */
function sortNewestFirst(all: Waiting[]): Waiting[] {
  const byKey = new Map(all.map((waiting) => [waiting.key, waiting]));
  const findMain = (waiting: Waiting): Waiting => byKey.get(waiting.parentKey ?? '') ?? waiting;
  return all.toSorted(
    (a, b) =>
      findMain(b).file.modifiedAt - findMain(a).file.modifiedAt ||
      findMain(a).key.localeCompare(findMain(b).key) ||
      Number(a !== findMain(a)) - Number(b !== findMain(b)) ||
      a.file.modifiedAt - b.file.modifiedAt,
  );
}

/** Reads what is new in some files, one transcript at a time, and keeps count. */
export class TranscriptImport {
  readonly progress: ImportProgress = { bytes: 0, totalBytes: 0, transcripts: 0, totalTranscripts: 0, calls: 0 };
  readonly counts = { unchanged: 0, deleted: 0, empty: 0, problemCount: 0 };
  readonly problems: TranscriptProblem[] = [];
  readonly runIds = new Set<string>();
  readonly #databases: OpenCodeDatabase[] = [];
  /** Transcripts of which the store takes no more. */
  readonly #refused = new Set<string>();

  constructor(
    private readonly sink: TranscriptSink,
    private readonly signal: AbortSignal,
  ) {}

  async read(files: ListedFile[]): Promise<void> {
    const { progress } = this;
    const cursors = await this.sink.transcriptCursors();
    const stamps = new Set([...cursors.values()].map((cursor) => parseCursor(cursor)?.stamp));
    try {
      const all: Waiting[] = [];
      for (const file of files) for (const waiting of await this.#list(file)) all.push(waiting);
      const changed = all.filter(({ file }) => !stamps.has(file.stamp));
      this.counts.unchanged = all.length - changed.length;
      progress.totalTranscripts = changed.length;
      progress.totalBytes = sumBy(changed, ({ file }) => file.size);
      await this.sink.importTranscripts(this.#readBatches(sortNewestFirst(changed), cursors), (taken) =>
        this.#count(taken),
      );
      this.signal.throwIfAborted();
    } finally {
      for (const database of this.#databases) database.close();
    }
  }

  async #list(file: ListedFile): Promise<Waiting[]> {
    // A database's sessions take their places among the other transcripts, so it is opened before them.
    const isText = /\.jsonl?(\.gz)?$/i.test(file.path);
    try {
      const found = isText ? undefined : await identifyFile(file.path);
      if (found?.kind === 'text') return await listConversations(file, found.format);
      if (found?.kind !== 'database')
        return [{ file, key: file.path, parentKey: findMainFile(file.path), open: () => this.#open(file) }];
      const database = await openOpenCodeDatabase(file, (problem) => this.#report(file, problem));
      this.#databases.push(database);
      return database.transcripts.map((transcript) => ({
        file: transcript.file,
        key: transcript.id,
        parentKey: transcript.parentId,
        open: async () => transcript,
      }));
    } catch (error) {
      this.#report(file, describeReadError(error));
      return [];
    }
  }

  async #open(file: ListedFile): Promise<Transcript | undefined> {
    const found = await identifyFile(file.path);
    if (found.kind === 'document') return openDocument(file, found);
    if (found.kind === 'lines') return openLineFile(file, found, (line, problem) => this.#report(file, problem, line));
    return undefined;
  }

  /** A file that cannot be read is a problem to list. A store that fails ends the import. */
  async *#readChunks({ file, open }: Waiting, cursors: Map<string, string>): AsyncGenerator<TranscriptChunk> {
    try {
      const transcript = await open();
      let isUnchanged = true;
      if (transcript)
        for await (const chunk of readNewChunks(transcript, cursors)) {
          isUnchanged = false;
          yield chunk;
        }
      if (isUnchanged) this.counts[transcript ? 'unchanged' : 'empty']++;
    } catch (error) {
      this.#report(file, describeReadError(error));
    }
  }

  async *#readBatches(all: Waiting[], cursors: Map<string, string>): AsyncGenerator<TranscriptChunk[]> {
    const { progress } = this;
    const batch: TranscriptChunk[] = [];
    let batchBytes = 0;
    for (const waiting of all) {
      const bytesAfter = progress.bytes + waiting.file.size;
      for await (const chunk of this.#readChunks(waiting, cursors)) {
        if (this.signal.aborted) return;
        if (this.#refused.has(chunk.id)) break;
        const bytes = sumBy(chunk.lines, ({ length }) => length);
        batchBytes = bytes + (batch.length > 0 ? batchBytes : 0);
        batch.push(chunk);
        cursors.set(chunk.id, chunk.cursor);
        progress.bytes = Math.min(bytesAfter, progress.bytes + bytes);
        if (batchBytes >= BATCH_BYTES || batch.length >= BATCH_CHUNKS) yield batch.splice(0);
      }
      if (this.signal.aborted) return;
      progress.bytes = bytesAfter;
      // The newest run is not kept waiting for a batch to fill.
      const isUrgent = ++progress.transcripts <= FIRST_FEW && this.runIds.size === 0;
      if (isUrgent && batch.length > 0) yield batch.splice(0);
    }
    if (batch.length > 0) yield batch;
  }

  #count({ chunk, runIds, calls, skipped, cursor }: TakenChunk): void {
    if (this.#refused.has(chunk.id)) return;
    if (calls > 0) for (const runId of runIds) this.runIds.add(runId);
    this.progress.calls += calls;
    [this.progress.newestRunId] = this.runIds;
    if (!skipped && cursor === chunk.cursor) return;
    this.#refused.add(chunk.id);
    if (skipped) this.counts.deleted++;
    else if (cursor === undefined && chunk.end) this.counts.empty++;
    else this.#report(chunk, 'it could not be stored whole; import it again');
  }

  #report({ path: file }: { path: string }, problem: string, line?: number): void {
    this.counts.problemCount++;
    const isFull = this.problems.length >= PROBLEMS_KEPT || this.problems.at(-PROBLEMS_KEPT_A_FILE)?.file === file;
    if (!isFull) this.problems.push({ file, line, problem });
  }
}
