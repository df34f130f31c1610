import { parseJson } from '../../catalog/formats/common/json.ts';
import { inChunks } from './database.ts';
import { readRunTexts } from './step-texts.ts';
import type { Store } from './store.ts';

// A request that runs no model, such as a token count, is filed with its session's run if there is one by then.
// Otherwise it stands alone, under a run id that no list shows, and may still hold a prompt.

const OUTSIDE_RUNS = 'run_id NOT IN (SELECT id FROM run_rows)';
/** The fields in which the APIs take what someone wrote. */
const TEXT_FIELDS = new Set(['content', 'text', 'input', 'prompt', 'output']);
const DEEPEST_TEXT = 12;

function splitLines(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

function* findTexts(value: unknown, field = '', depth = 0): Generator<string> {
  if (typeof value === 'string' && TEXT_FIELDS.has(field)) yield value;
  if (typeof value !== 'object' || value === null || depth > DEEPEST_TEXT) return;
  for (const [key, inner] of Object.entries(value))
    yield* findTexts(inner, Array.isArray(value) ? field : key, depth + 1);
}

/** Their ids, which `deleteRuns` takes like those of runs. */
export async function listRequestsOutsideRuns(store: Store): Promise<string[]> {
  const rows = await store.query<{ id: string }>(`SELECT DISTINCT run_id AS id FROM call_rows WHERE ${OUTSIDE_RUNS}`);
  return rows.map(({ id }) => id);
}

/** The requests outside runs that go with this one: those of its session, of a launch that it alone had, or with a text of it. */
export async function findRequestsOfRun(store: Store, runId: string, label: string, person: string): Promise<string[]> {
  const ofRun = (column: string): string =>
    `SELECT ${column} FROM call_rows WHERE run_id = {runId:String} AND ${column} != ''`;
  const requests = await store.query<{ id: string; filedUnder: string; isRelated: number }>(
    `SELECT id, run_id AS filedUnder, session_id IN (${ofRun('session_id')}) OR launch_id IN (${ofRun('launch_id')}
       EXCEPT SELECT launch_id FROM calls WHERE run_id != {runId:String}) AS isRelated
     FROM call_rows WHERE ${OUTSIDE_RUNS} AND label = {label:String} AND person = {person:String}`,
    { runId, label, person },
  );
  const related = new Set(requests.filter(({ isRelated }) => isRelated).map(({ filedUnder }) => filedUnder));
  const others = new Map(requests.filter(({ isRelated }) => !isRelated).map(({ id, filedUnder }) => [id, filedUnder]));
  if (others.size === 0) return [...related];

  // A run keeps a message in sections, so texts are compared by their lines.
  const texts = await readRunTexts(store.database, (await store.current()).number, runId);
  const lines = new Set(texts.flatMap(splitLines));
  const isOfRun = (text: string): boolean => text.trim() !== '' && splitLines(text).every((line) => lines.has(line));
  const sql = `(ended_at, id) IN (SELECT ended_at, id FROM call_rows WHERE ${OUTSIDE_RUNS})`;
  for await (const { exchange } of store.exchanges.read({ label, where: { sql, params: {} } })) {
    const filedUnder = others.get(exchange.id);
    if (filedUnder && [...findTexts(parseJson(String(exchange.request.body)))].some(isOfRun)) related.add(filedUnder);
  }
  return [...related];
}

/** A launch that made no call still holds the project's instruction files. */
export async function deleteUnusedLaunches(store: Store, startedBefore: number): Promise<void> {
  const unused = `kind = 'launch' AND JSONExtractFloat(value, 'startedAt') < {startedBefore:Int64}
    AND key NOT IN (SELECT launch_id FROM call_rows)`;
  const rows = await store.query<{ key: string }>(`SELECT DISTINCT key FROM user_data WHERE ${unused}`, {
    startedBefore,
  });
  for (const keys of inChunks(rows.map(({ key }) => key))) {
    await store.database.command("ALTER TABLE user_data DELETE WHERE kind = 'launch' AND key IN {keys:Array(String)}", {
      keys,
    });
  }
}
