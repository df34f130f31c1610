import { encodeCursor, pageOfRuns, type RunFilter, type RunKey } from './run-queries.ts';
import { TEXTS_OF_RUNS } from './step-texts.ts';
import type { Store } from './store.ts';

/** One request reads the texts of about this many calls, so that it is quick however much is stored. */
const CALLS_AT_ONCE = 10_000;
const RUNS_AT_ONCE = 500;
const HITS_AT_ONCE = 8;

/** Searches the next stretch of runs, newest first, for those with a block that matches. */
export async function searchRuns(
  store: Store,
  filter: RunFilter,
  pattern: RegExp,
  cursor: string | undefined,
): Promise<{ runIds: string[]; searchedRuns: number; next: string | null }> {
  const { sql, params } = pageOfRuns('opened_at, id, calls', filter, RUNS_AT_ONCE + 1, cursor);
  const older = await store.query<RunKey & { calls: number }>(sql, params);
  let calls = 0;
  const stretch = older.slice(0, RUNS_AT_ONCE).filter((run) => (calls += run.calls) - run.calls < CALLS_AT_ONCE);
  const rows = await store.query<{ run_id: string }>(
    `SELECT DISTINCT run_id FROM (${TEXTS_OF_RUNS}) WHERE match(text, {pattern:String})`,
    { generation: (await store.current()).number, ids: stretch.map(({ id }) => id), pattern: `(?i)${pattern.source}` },
  );
  const matching = new Set(rows.map((row) => row.run_id));
  const hits = stretch.filter(({ id }) => matching.has(id)).slice(0, HITS_AT_ONCE);
  const last = hits.length < matching.size ? hits.at(-1) : stretch.at(-1);
  const searchedRuns = last ? older.indexOf(last) + 1 : 0;
  return {
    runIds: hits.map(({ id }) => id),
    searchedRuns,
    next: last && searchedRuns < older.length ? encodeCursor(last) : null,
  };
}
