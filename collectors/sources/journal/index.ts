import fs from 'node:fs';
import path from 'node:path';
import type { Exchange } from '../../../schemas/exchange.ts';
import { COUNTERS, FINISHED_SUFFIX, formatCount, JOURNAL_FOLDER, SEAL_KEY_FILE } from '../../../schemas/journal.ts';
import { readSegment } from './segment.ts';

/** A longer listing is not one snapshot: it may hold a new segment and miss the one just before it. */
const ATOMIC_LISTING = 256;
const POLL_MS = 250;

export function openJournal(dataDir: string): JournalReader {
  return new JournalReader(path.join(dataDir, JOURNAL_FOLDER));
}

function readFile(file: string, workspace?: Buffer): Buffer {
  if (!workspace) return fs.readFileSync(file);
  const descriptor = fs.openSync(file, 'r');
  try {
    const { size } = fs.fstatSync(descriptor);
    const fits = size <= workspace.length && fs.readSync(descriptor, workspace, 0, size, 0) === size;
    return fits ? workspace.subarray(0, size) : fs.readFileSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** `rmSync` would look at the file twice first. */
function removeFile(file: string): void {
  try {
    fs.unlinkSync(file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
  }
}

/** Hands over finished exchanges, oldest first. Whatever was not committed is read again after a crash. */
export class JournalReader {
  readonly #folder: string;
  /** Names still to read, newest first. */
  #listed: string[] = [];
  readonly #uncommitted = new Set<string>();
  #unreadable: number;
  readonly #watches: { close(): void }[] = [];

  constructor(folder: string) {
    this.#folder = folder;
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.#unreadable = this.#readCount(COUNTERS.unreadable);
  }

  /** A request that fits is read into `workspace`, and lasts only until that is used again. */
  next(workspace?: Buffer): Exchange | undefined {
    for (let name = this.#nextName(); name !== undefined; name = this.#nextName()) {
      const exchange = this.#read(name, workspace);
      if (exchange) {
        this.#uncommitted.add(name);
        return exchange;
      }
      this.#discard(name);
    }
    return undefined;
  }

  /** Everything read so far is stored. */
  commit(): void {
    for (const name of this.#uncommitted) removeFile(path.join(this.#folder, name));
    this.#uncommitted.clear();
  }

  /** Goes back to the last commit. */
  rewind(): void {
    this.#uncommitted.clear();
    this.#listed = [];
  }

  /** Finished exchanges that are not yet committed, by the disk as it is now. */
  pending(): number {
    return this.#finishedNames().length;
  }

  /** Exchanges that were relayed but could not be recorded, in the life of this data folder. */
  dropped(): number {
    return this.#readCount(COUNTERS.unwritten) + this.#unreadable;
  }

  watch(wake: () => void): void {
    const poll = (): void => {
      const timer = setInterval(wake, POLL_MS);
      this.#watches.push({ close: () => clearInterval(timer) });
    };
    try {
      const watcher = fs.watch(this.#folder, (_, name) => {
        if (!name || name.endsWith(FINISHED_SUFFIX)) wake();
      });
      this.#watches.push(watcher.once('error', poll));
    } catch {
      // Editors often use up the system's file watches.
      poll();
    }
  }

  close(): void {
    for (const watch of this.#watches.splice(0)) watch.close();
  }

  #nextName(): string | undefined {
    if (this.#listed.length === 0) {
      const unread = this.#finishedNames().filter((name) => !this.#uncommitted.has(name));
      const trusted = unread.length > ATOMIC_LISTING ? Math.floor(unread.length / 2) : unread.length;
      this.#listed = unread.sort().slice(0, trusted).reverse();
    }
    return this.#listed.pop();
  }

  #finishedNames(): string[] {
    return fs.readdirSync(this.#folder).filter((name) => name.endsWith(FINISHED_SUFFIX));
  }

  #read(name: string, workspace?: Buffer): Exchange | undefined {
    const file = path.join(this.#folder, name);
    try {
      return readSegment(
        readFile(file, workspace),
        () => fs.statSync(file).mtimeMs,
        () => fs.readFileSync(path.join(this.#folder, SEAL_KEY_FILE)),
      );
    } catch (error) {
      // A segment that is gone or on a bad sector would otherwise hold up all that follow it.
      if (['ENOENT', 'EIO'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
      throw error;
    }
  }

  #discard(name: string): void {
    removeFile(path.join(this.#folder, name));
    this.#unreadable++;
    try {
      fs.writeFileSync(path.join(this.#folder, COUNTERS.unreadable), formatCount(this.#unreadable), { mode: 0o600 });
    } catch {
      // On a full disk the count lasts as long as this process.
    }
  }

  #readCount(name: string): number {
    const file = path.join(this.#folder, name);
    return fs.existsSync(file) ? Number(fs.readFileSync(file, 'utf8')) || 0 : 0;
  }
}
