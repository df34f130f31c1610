import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { z } from 'zod';
import { parseJson } from '../../catalog/formats/common/json.ts';
import type { Balance } from '../../schemas/budget-control.ts';
import { errorMessage } from '../../schemas/user-error.ts';
import { readIfPresent, replaceFile } from './files.ts';

/** There is an account for each window and run. Beyond this many, the least recently used are dropped. */
const MAX_ACCOUNTS_PER_METER = 20_000;
const LINES_BEFORE_REWRITE = 5_000;
const SYNC_DELAY_MS = 500;

const accountSchema = z.object({ meter: z.string(), windowStart: z.number(), scope: z.string() });
const totalSchema = accountSchema.extend({
  spent: z.number(),
  own: z.number().default(0),
  elsewhere: z.number().default(0),
});
const openingSchema = z.object({
  meter: z.string(),
  since: z.number(),
  seeded: z.boolean(),
  source: z.string().optional(),
});
const lineSchema = z.union([totalSchema, openingSchema]);

type Line = z.infer<typeof lineSchema>;
export type Account = z.infer<typeof accountSchema>;

interface Entry extends Balance {
  windowStart: number;
  /** Estimates for the calls in flight. The file counts them as spent, which they are if the process is killed. */
  inFlight: number;
  /** The part of `spent` that was counted here, and not seeded from the store. */
  own: number;
  /** What the other proxies on a shared database have counted. It is not part of `spent`. */
  elsewhere: number;
  /** The ledger's revision when `own` or `inFlight` last changed. */
  revision: number;
}

/** One way of counting, such as dollars by label and day. It keeps every window, as the clock may return to one. */
interface Meter {
  /** The meter has counted every call that ended since then. */
  since: number;
  /** Whether the store's count of earlier calls has been added. */
  seeded: boolean;
  /** A random id that tells this meter from those of other proxies, and from an earlier one of this proxy. */
  source: string;
  entries: Map<string, Entry>;
}

function entryKey({ windowStart, scope }: Omit<Account, 'meter'>): string {
  return `${windowStart} ${scope}`;
}

function toLine(meter: string, { windowStart, scope, spent, own, elsewhere, inFlight }: Entry): string {
  return `${JSON.stringify({ meter, windowStart, scope, spent: spent + inFlight, own: own + inFlight, elsewhere } satisfies Line)}\n`;
}

/** What blocking budgets have spent. Each line of its file holds a new total, so a torn last line loses one call. */
export class Ledger {
  revision = 1;
  private readonly meters = new Map<string, Meter>();
  private appended = 0;
  private unsaved = false;
  private syncTimer?: NodeJS.Timeout;

  constructor(private readonly file: string) {
    const lines = readIfPresent(file)?.split('\n') ?? [];
    for (const line of lines.flatMap((text) => lineSchema.safeParse(parseJson(text)).data ?? [])) this.apply(line);
    if (lines.length > 0) this.rewrite();
  }

  /**
   * Opens the meters that are new, and drops those not listed, since their counts would have a gap if they came back.
   */
  keepOnly(meters: ReadonlyMap<string, { seeded: boolean }>, now: number): void {
    const gone = [...this.meters.keys()].filter((meter) => !meters.has(meter));
    const added = [...meters].filter(([meter]) => !this.meters.has(meter));
    for (const meter of gone) this.meters.delete(meter);
    for (const [meter, { seeded }] of added) this.apply({ meter, since: now, seeded });
    if (gone.length + added.length > 0) this.rewrite();
  }

  /** When the meter opened. Undefined once the spend from before then has been added. */
  unseededSince(meter: string): number | undefined {
    const found = this.meters.get(meter);
    return found && !found.seeded ? found.since : undefined;
  }

  seed(meter: string, windowStart: number, balances: Balance[]): void {
    const found = this.meters.get(meter);
    if (!found) return;
    found.seeded = true;
    for (const { scope, spent } of balances) {
      const entry = this.useEntry(found, { windowStart, scope });
      // The store's figure includes the other proxies' calls, which are counted separately in `elsewhere`.
      entry.spent += Math.max(0, spent - entry.elsewhere);
    }
    this.rewrite();
  }

  spent(account: Account): number {
    const entry = this.meters.get(account.meter)?.entries.get(entryKey(account));
    return entry ? entry.spent + entry.elsewhere : 0;
  }

  balances(meter: string, windowStart: number): Balance[] {
    return [...(this.meters.get(meter)?.entries.values() ?? [])]
      .filter((entry) => entry.windowStart === windowStart && entry.spent + entry.elsewhere > 0)
      .map(({ scope, spent, elsewhere }) => ({ scope, spent: spent + elsewhere }));
  }

  source(meter: string): string {
    return this.meters.get(meter)?.source ?? '';
  }

  /** This proxy's own spend, on the accounts that changed after revision `after` or for which `isBusy` is true. */
  ownSpend(meter: string, after: number, isBusy: (account: Account) => boolean): (Account & Balance)[] {
    return [...(this.meters.get(meter)?.entries.values() ?? [])]
      .filter(
        (entry) => entry.revision > after || isBusy({ meter, windowStart: entry.windowStart, scope: entry.scope }),
      )
      .map(({ windowStart, scope, own }) => ({ meter, windowStart, scope, spent: own }));
  }

  /** Sets what the other proxies have spent. The amount never falls, so emptying the database lifts no limit. */
  setElsewhere(account: Account, amount: number): void {
    const meter = this.meters.get(account.meter);
    const entry = meter && this.useEntry(meter, account);
    if (!entry || amount <= entry.elsewhere) return;
    entry.elsewhere = amount;
    this.append(account.meter, entry);
  }

  add(account: Account, amount: number): void {
    const meter = this.meters.get(account.meter);
    if (!meter) return;
    const entry = this.useEntry(meter, account);
    entry.spent += amount;
    entry.own += amount;
    entry.revision = ++this.revision;
    this.append(account.meter, entry);
  }

  /** Saves an estimate that counts only after a crash. Returns the function that withdraws it. */
  addInFlight(account: Account, estimate: number): () => void {
    const meter = this.meters.get(account.meter);
    const entry = meter && this.useEntry(meter, account);
    const change = (amount: number): void => {
      if (!entry || this.meters.get(account.meter) !== meter) return;
      entry.inFlight += amount;
      entry.revision = ++this.revision;
      this.append(account.meter, entry);
    };
    change(estimate);
    return () => change(-estimate);
  }

  /** Finds or opens an account's entry, and marks it as the most recently used. */
  private useEntry({ entries }: Meter, { windowStart, scope }: Omit<Account, 'meter'>): Entry {
    const key = entryKey({ windowStart, scope });
    const entry = entries.get(key) ?? { windowStart, scope, spent: 0, own: 0, elsewhere: 0, inFlight: 0, revision: 0 };
    entries.delete(key);
    entries.set(key, entry);
    const [oldest] = entries.keys();
    if (entries.size > MAX_ACCOUNTS_PER_METER && oldest !== undefined) entries.delete(oldest);
    return entry;
  }

  private apply(line: Line): void {
    const meter = this.meters.get(line.meter);
    if ('since' in line) {
      const { since, seeded, source = randomUUID() } = line;
      this.meters.set(line.meter, { since, seeded, source, entries: new Map() });
    } else if (meter) {
      const { spent, own, elsewhere } = line;
      Object.assign(this.useEntry(meter, line), { spent, own, elsewhere, revision: this.revision });
    }
  }

  private append(meter: string, entry: Entry): void {
    if (this.unsaved || ++this.appended > LINES_BEFORE_REWRITE) this.rewrite();
    else this.save(() => appendFileSync(this.file, toLine(meter, entry), { mode: 0o600 }));
    this.syncTimer ??= setTimeout(() => this.sync().catch(() => undefined), SYNC_DELAY_MS).unref();
  }

  /** Makes appended lines survive a power cut, without keeping a call waiting for the disk. */
  private async sync(): Promise<void> {
    this.syncTimer = undefined;
    const handle = await open(this.file, 'r+');
    await handle.datasync().finally(() => handle.close());
  }

  private rewrite(): void {
    const lines = [...this.meters].flatMap(([meter, { since, seeded, source, entries }]) => [
      `${JSON.stringify({ meter, since, seeded, source } satisfies Line)}\n`,
      ...[...entries.values()].map((entry) => toLine(meter, entry)),
    ]);
    this.appended = 0;
    this.save(() => replaceFile(this.file, lines.join('')));
  }

  /** A full disk must not fail a call. The count goes on in memory, and is written whole once it can be. */
  private save(write: () => void): void {
    try {
      write();
      this.unsaved = false;
    } catch (error) {
      if (!this.unsaved)
        console.error(`harnesscope: budgets hold, but their spend is not saved: ${errorMessage(error)}`);
      this.unsaved = true;
    }
  }
}
