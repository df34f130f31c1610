import type { Database } from './database.ts';

/**
 * A query for the `run_id` and `text` of every text in the runs `ids` of a `generation`. Unlike the view `steps`, it
 * reads only the pieces that those runs point to.
 */
export const TEXTS_OF_RUNS = `
  WITH own AS (SELECT * FROM step_rows FINAL WHERE generation = {generation:UInt32} AND run_id IN {ids:Array(String)}),
    pointers AS (SELECT run_id, arrayJoin(mapValues(text_pieces)) AS hash FROM own)
  SELECT run_id, arrayJoin(texts) AS text FROM own
  UNION ALL
  SELECT run_id, JSONExtractString(piece.text) AS text
  FROM (SELECT hash, text FROM pieces WHERE hash IN (SELECT hash FROM pointers)) AS piece JOIN pointers USING hash`;

/** In no order. */
export async function readRunTexts(database: Database, generation: number, runId: string): Promise<string[]> {
  const rows = await database.query<{ text: string }>(TEXTS_OF_RUNS, { generation, ids: [runId] });
  return rows.map(({ text }) => text);
}
