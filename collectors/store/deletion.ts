import { inChunks, type Database } from './database.ts';
import { DELETE_TRANSCRIPTS, RUNS_OF_DELETED_TRANSCRIPTS } from './transcripts.ts';

const OF_RUNS = 'run_id IN {runIds:Array(String)}';

function marks(kept: boolean, depth?: number): string {
  return `(SELECT hash FROM sweep_marks WHERE kept = ${kept}${depth === undefined ? '' : ` AND depth = ${depth}`})`;
}

/** Spreads marks from depth 0 down to every piece below them. A body's tree is about a dozen levels deep at most. */
async function markDescendants(database: Database, kept: boolean): Promise<void> {
  for (let depth = 0; (await database.query(`SELECT 1 FROM ${marks(kept, depth)} LIMIT 1`)).length > 0; depth++) {
    await database.command(
      `INSERT INTO sweep_marks SELECT DISTINCT ${kept}, ${depth + 1}, arrayJoin(children) FROM pieces
       WHERE hash IN ${marks(kept, depth)}`,
    );
  }
}

export async function isSweepUnfinished(database: Database): Promise<boolean> {
  return (await database.query('SELECT 1 FROM sweep_marks LIMIT 1')).length > 0;
}

/**
 * Deletes the pieces that only deleted exchanges used. The marks are rows, so a sweep that was cut short is finished
 * by the next, and no text is loaded: memory follows what is deleted, not what is stored.
 */
async function sweepPieces(database: Database): Promise<void> {
  if (!(await isSweepUnfinished(database))) return;
  await database.command('ALTER TABLE sweep_marks DELETE WHERE kept');
  await markDescendants(database, false);
  await database.command(
    `INSERT INTO sweep_marks SELECT DISTINCT true, 0, used FROM (
       SELECT request_root AS used FROM exchanges
       UNION ALL SELECT arrayJoin(children) AS used FROM pieces WHERE hash NOT IN ${marks(false)}
     ) WHERE used IN ${marks(false)}`,
  );
  await markDescendants(database, true);
  await database.command(`ALTER TABLE pieces DELETE WHERE hash IN ${marks(false)} AND hash NOT IN ${marks(true)}`);
  await database.command('TRUNCATE TABLE sweep_marks');
}

/** A transcript goes with its run, and so do the other runs that came from it alone. */
export async function withRunsOfSameTranscripts(database: Database, runIds: string[]): Promise<string[]> {
  const others = await database.query<{ id: string }>(RUNS_OF_DELETED_TRANSCRIPTS, { runIds });
  const all = [...new Set([...runIds, ...others.map(({ id }) => id)])];
  return all.length > new Set(runIds).size ? withRunsOfSameTranscripts(database, all) : all;
}

/**
 * Call it with writers held off. The run stays listed until last, so a deletion that was cut short can be repeated.
 * `keepFigures` spares the runs' notes and text-free calls.
 */
export async function deleteRuns(database: Database, allRunIds: string[], { keepFigures = false } = {}): Promise<void> {
  const exchanges = `(ended_at, id) IN (SELECT ended_at, id FROM call_rows WHERE ${OF_RUNS})`;
  const launches = `SELECT launch_id FROM call_rows WHERE ${OF_RUNS}`;
  const ownLaunches = `${launches} EXCEPT SELECT launch_id FROM call_rows WHERE launch_id IN (${launches}) AND content = '' AND NOT ${OF_RUNS}`;
  const statements = [
    ...DELETE_TRANSCRIPTS,
    ...(keepFigures ? [] : [`ALTER TABLE text_free_calls DELETE WHERE ${OF_RUNS}`]),
    `INSERT INTO sweep_marks SELECT DISTINCT false, 0, request_root FROM exchanges WHERE ${exchanges}`,
    `INSERT INTO sweep_marks SELECT false, 0, hash FROM pieces WHERE exchange_id IN (SELECT id FROM call_rows WHERE ${OF_RUNS})`,
    `ALTER TABLE exchanges DELETE WHERE ${exchanges}`,
    `ALTER TABLE user_data DELETE WHERE (kind = 'run-notes' AND ${!keepFigures} AND key IN {runIds:Array(String)})
       OR (kind = 'launch' AND key IN (${ownLaunches}))
       OR (kind = 'alert' AND JSONExtractString(value, 'alert', 'type') = 'finding'
         AND JSONExtractString(value, 'alert', 'runId') IN {runIds:Array(String)})`,
    ...['links', 'transcript_runs', 'step_rows', 'finding_rows', 'layer_rows', 'call_rows'].map(
      (table) => `ALTER TABLE ${table} DELETE WHERE ${OF_RUNS}`,
    ),
    'ALTER TABLE run_rows DELETE WHERE id IN {runIds:Array(String)}',
  ];
  for (const asked of inChunks(allRunIds)) {
    const runIds = await withRunsOfSameTranscripts(database, asked);
    for (const statement of statements) await database.command(statement, { runIds });
  }
  await sweepPieces(database);
}
