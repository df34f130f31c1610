import type { TranscriptChunk } from '../../schemas/transcript.ts';
import { inChunks, tick, type Database } from './database.ts';
import { Base64 } from './json-rows.ts';

export interface ChunkRow {
  transcript_id: string;
  /** Counted from 0 within the transcript. */
  number: number;
  arrival: number;
  format: string;
  path: string;
  modified_at: number;
  cursor: string;
  restart: boolean;
  /** Not stored: the table decodes it into `lines`. Escaping them as JSON would take a twentieth of an import. */
  lines_base64: Base64;
}

/** How far a transcript has been stored. */
export interface Progress {
  cursor: string;
  chunks: number;
}

/** The kinds of user data that keep a deleted run from being imported again. They hold ids, and no text. */
const DELETED = { transcript: 'deleted-transcript', session: 'deleted-session' };
const NEWLINE = Buffer.from('\n');

export function chunkRow(chunk: TranscriptChunk, number: number): ChunkRow {
  const { id, format, path, modifiedAt = Date.now(), cursor, restart = false, lines } = chunk;
  const source = { transcript_id: id, format, path, modified_at: Math.round(modifiedAt) };
  const parts = lines.flatMap((line) => [NEWLINE, line]).slice(1);
  return { ...source, number, arrival: tick(), cursor, restart, lines_base64: new Base64(parts) };
}

const OF_RUNS = 'run_id IN {runIds:Array(String)}';
/** Selects the transcripts to delete with some runs: their own, and those that hold only copies of their calls. */
const DOOMED = `transcript_id IN (SELECT transcript_id FROM transcript_runs WHERE ${OF_RUNS}
  AND (NOT copied OR transcript_id NOT IN (SELECT transcript_id FROM transcript_runs WHERE NOT copied)))`;
const NOW = 'toUnixTimestamp64Micro(now64(6))';

/** Takes `runIds`, and selects the runs that have no other source than the transcripts that go with those. */
export const RUNS_OF_DELETED_TRANSCRIPTS = `SELECT run_id AS id FROM call_rows
  WHERE run_id IN (SELECT run_id FROM transcript_runs WHERE NOT copied AND ${DOOMED})
  GROUP BY id HAVING countIf(origin != 'transcript') = 0`;

/** Statements that take `runIds`, and need those runs' derived rows. */
export const DELETE_TRANSCRIPTS = [
  `INSERT INTO user_data SELECT '${DELETED.transcript}', transcript_id, toJSONString(argMax(cursor, number)), ${NOW}
   FROM transcript_chunks WHERE ${DOOMED} GROUP BY transcript_id`,
  `INSERT INTO user_data SELECT DISTINCT '${DELETED.session}', session_id, 'true', ${NOW} FROM (
     SELECT session_id FROM call_rows WHERE ${OF_RUNS}
     UNION ALL SELECT session_id FROM transcript_runs WHERE ${OF_RUNS} AND NOT copied
   ) WHERE session_id != ''`,
  `ALTER TABLE transcript_chunks DELETE WHERE ${DOOMED}`,
];

/** Transcripts' own lines. Like exchanges they never change, and their calls can be derived from them again. */
export class Transcripts {
  constructor(private readonly database: Database) {}

  write(rows: ChunkRow[]): Promise<void> {
    return this.database.insert('transcript_chunks', rows);
  }

  /** Of some transcripts, or of all. */
  async progress(ids?: string[]): Promise<Map<string, Progress>> {
    const progress = new Map<string, Progress>();
    for (const some of ids ? inChunks([...new Set(ids)]) : [undefined]) {
      const rows = await this.database.query<Progress & { id: string }>(
        `SELECT transcript_id AS id, argMax(t.cursor, number) AS cursor, max(number) + 1 AS chunks
         FROM transcript_chunks AS t ${some ? 'WHERE id IN {some:Array(String)}' : ''} GROUP BY id`,
        { some },
      );
      for (const { id, ...stored } of rows) progress.set(id, stored);
    }
    return progress;
  }

  /** What went with deleted runs: the transcripts, with where each had been read to, and the sessions. */
  async deleted(): Promise<{ cursors: Map<string, string>; sessionIds: Set<string> }> {
    const rows = await this.database.query<{ kind: string; key: string; cursor: string }>(
      `SELECT kind, key, JSONExtractString(value) AS cursor FROM user_data FINAL WHERE kind IN {kinds:Array(String)}`,
      { kinds: Object.values(DELETED) },
    );
    const ofKind = (wanted: string): typeof rows => rows.filter(({ kind }) => kind === wanted);
    return {
      cursors: new Map(ofKind(DELETED.transcript).map(({ key, cursor }) => [key, cursor])),
      sessionIds: new Set(ofKind(DELETED.session).map(({ key }) => key)),
    };
  }

  /** The transcripts that grew since a `tick()` value, or that have calls in `runIds`, in the order first read. */
  async ids({ grownSince = 0, runIds }: { grownSince?: number; runIds?: string[] } = {}): Promise<string[]> {
    const ofRuns = runIds ? `WHERE id IN (SELECT transcript_id FROM transcript_runs WHERE ${OF_RUNS})` : '';
    const rows = await this.database.query<{ id: string }>(
      `SELECT transcript_id AS id FROM transcript_chunks ${ofRuns}
       GROUP BY id HAVING max(arrival) >= {grownSince:Int64} ORDER BY min(arrival)`,
      { grownSince, runIds },
    );
    return rows.map(({ id }) => id);
  }

  /** In order, and one at a time, since each may be several megabytes. */
  async *read(id: string): AsyncGenerator<TranscriptChunk> {
    const ofTranscript = 'FROM transcript_chunks WHERE transcript_id = {id:String}';
    for (let number = 0, end = false; !end; number++) {
      const [row] = await this.database.query<Omit<ChunkRow, 'lines_base64'> & { lines: string; last: number }>(
        `SELECT *, (SELECT max(number) ${ofTranscript}) AS last ${ofTranscript} AND number = {number:UInt32}
         ORDER BY arrival DESC LIMIT 1`,
        { id, number },
      );
      if (!row) return;
      const { format, path, cursor, restart } = row;
      end = number === row.last;
      const lines = row.lines.split('\n').map((line) => Buffer.from(line));
      yield { id, format, path, modifiedAt: row.modified_at, cursor, restart, lines, end };
    }
  }
}
