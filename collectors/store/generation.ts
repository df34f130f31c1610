import { hash } from 'node:crypto';
import type { Call } from '../../schemas/call.ts';
import type { Origin } from '../../schemas/exchange.ts';
import { launchSchema, type Launch } from '../../schemas/launch.ts';
import { RunLog } from '../analysis/run/run-log.ts';
import { inChunks, tick, type Database } from './database.ts';
import { decodeFinding, type StoredFinding } from './findings.ts';
import { Overlaps } from './overlaps.ts';
import { decodeSteps } from './step-codec.ts';
import { readRunTexts } from './step-texts.ts';
import type { UserData } from './user-data.ts';

export const DERIVED_TABLES = [
  'links',
  'transcript_runs',
  'step_rows',
  'finding_rows',
  'layer_rows',
  'run_rows',
  'call_rows',
] as const;
export type DerivedRows = Record<(typeof DERIVED_TABLES)[number], object[]>;

export const RUNS_PER_KEY = 6;
const KEYS_AT_ONCE = 2000;

/**
 * The key that links a call's id to its run. It cannot collide with a thread's key, which has a label and a line break.
 */
export function callKey(callId: string): string {
  return `call:${callId}`;
}

/** 52 bits, which JSON carries exactly. A collision only adds one more candidate run. */
function hashKey(key: string): number {
  return parseInt(hash('sha256', key).slice(0, 13), 16);
}

export function linkRow(key: string, runId: string): object {
  return { key: hashKey(key), run_id: runId, at: tick() };
}

interface CallDetailRow {
  origin: Origin;
  detail: string;
}

/** In format 1, only the column has the origin. */
function parseCall({ origin, detail }: CallDetailRow): Call {
  return Object.assign(JSON.parse(detail) as Call, { origin });
}

/** One whole set of derived rows. A rebuild fills the next generation while the current one goes on serving. */
export class Generation {
  readonly overlaps: Overlaps;

  constructor(
    readonly number: number,
    private readonly database: Database,
    private readonly userData: UserData,
  ) {
    this.overlaps = new Overlaps(number, database, userData);
  }

  /** Calls go last: an exchange counts as stored once its call is, and until then all of it is written again. */
  async write(rows: DerivedRows): Promise<void> {
    for (const table of DERIVED_TABLES) {
      await this.database.insert(
        table,
        rows[table].map((row) => ({ generation: this.number, ...row })),
      );
    }
  }

  /** Deletes their derived rows alone. */
  async deleteRuns(allRunIds: string[]): Promise<void> {
    for (const runIds of inChunks(allRunIds)) {
      for (const table of DERIVED_TABLES) {
        const column = table === 'run_rows' ? 'id' : 'run_id';
        const sql = `ALTER TABLE ${table} DELETE IN PARTITION ${this.number} WHERE ${column} IN {runIds:Array(String)}`;
        await this.database.command(sql, { runIds });
      }
    }
  }

  /** For each key, its runs, the latest first. */
  async runIdsByKey(keys: string[]): Promise<Map<string, string[]>> {
    const byDigest = new Map(keys.map((key) => [hashKey(key), [] as string[]]));
    for (const digests of inChunks([...byDigest.keys()], KEYS_AT_ONCE)) {
      const rows = await this.#query<{ key: number; run_id: string }>(
        `SELECT key, run_id FROM links WHERE generation = {generation:UInt32} AND key IN {digests:Array(UInt64)}
         GROUP BY key, run_id ORDER BY max(at) DESC LIMIT ${RUNS_PER_KEY} BY key`,
        { digests },
      );
      for (const { key, run_id } of rows) byDigest.get(key)?.push(run_id);
    }
    return new Map(keys.map((key) => [key, byDigest.get(hashKey(key)) ?? []]));
  }

  /** A transcript's id for a call leads to its run even where the proxy's record took its place. */
  async runIdsByCall(callIds: string[]): Promise<Map<string, string>> {
    const linked = await this.runIdsByKey(callIds.map(callKey));
    return new Map(
      callIds.flatMap(
        (id) =>
          linked
            .get(callKey(id))
            ?.slice(0, 1)
            .map((runId) => [id, runId]) ?? [],
      ),
    );
  }

  launch(id: string): Promise<Launch | undefined> {
    return this.userData.get('launch', id, launchSchema);
  }

  /** Those of the ids whose calls are stored. */
  async storedCallIds(ids: string[]): Promise<Set<string>> {
    const found = await Promise.all(inChunks(ids).map((some) => this.#calls<{ id: string }>('id', some)));
    return new Set(found.flat().map(({ id }) => id));
  }

  async call(id: string): Promise<Call | undefined> {
    const [row] = await this.#calls<CallDetailRow>('origin, detail', [id]);
    return row && parseCall(row);
  }

  /** Whether another collector has added to a run since it was loaded. */
  async isStale(run: RunLog): Promise<boolean> {
    if (!this.database.engine.shared) return false;
    const [row] = await this.#ofRun<{ calls: number }>('count() AS calls', 'call_rows', run.id, "AND role != 'other'");
    return (row?.calls ?? 0) !== run.steps.length;
  }

  async loadRun(id: string): Promise<RunLog | undefined> {
    const ordered = "AND role != 'other' ORDER BY position, ended_at";
    const details = await this.#ofRun<CallDetailRow>('origin, detail', 'call_rows', id, ordered);
    const calls = details.map(parseCall);
    const [first] = calls;
    if (!first) return undefined;
    const stepRows = await this.#ofRun<{ call_id: string; prompt: string }>('call_id, prompt', 'step_rows', id);
    const prompts = new Map(stepRows.map((row) => [row.call_id, row.prompt]));
    const launch = first.launchId ? await this.launch(first.launchId) : undefined;
    const run = new RunLog(id, first.label, launch);
    const steps = calls.map((call) => ({ call, prompt: prompts.get(call.id) ?? '{"delta":[],"output":[]}' }));
    decodeSteps(run, steps, await readRunTexts(this.database, this.number, id));
    type Row = { owner: string; found: StoredFinding[] };
    for (const row of await this.#ofRun<Row>('owner, found', 'finding_rows', id, 'AND notEmpty(found)')) {
      const step = run.step(row.owner);
      if (step) run.setFindings(step, row.found.map(decodeFinding));
    }
    return run;
  }

  #ofRun<Row>(columns: string, table: string, runId: string, rest = ''): Promise<Row[]> {
    return this.#query(
      `SELECT ${columns} FROM ${table} FINAL WHERE generation = {generation:UInt32} AND run_id = {runId:String} ${rest}`,
      { runId },
    );
  }

  #calls<Row>(columns: string, ids: string[]): Promise<Row[]> {
    return this.#query(
      `SELECT ${columns} FROM call_rows FINAL WHERE generation = {generation:UInt32} AND id IN {ids:Array(String)}
       AND run_id IN (SELECT run_id FROM links WHERE generation = {generation:UInt32} AND key IN {keys:Array(UInt64)})`,
      { ids, keys: ids.map((id) => hashKey(callKey(id))) },
    );
  }

  #query<Row>(sql: string, params: object): Promise<Row[]> {
    return this.database.query(sql, { generation: this.number, ...params });
  }
}
