import { isUtf8 } from 'node:buffer';
import { LRUCache } from 'lru-cache';
import type { Exchange, Origin } from '../../schemas/exchange.ts';
import { joinPieces, type Piece } from './bodies/piece.ts';
import { inChunks, tick, type Database } from './database.ts';

/** An exchange as it is kept: with its content-encoding undone. */
export interface StoredExchange {
  exchange: Exchange;
  origin: Origin;
  /** Why the encoding could not be undone in full. */
  problem?: string;
  /** It killed the collector, so it is kept as it came and is never analysed. */
  unread?: boolean;
  /** Its request's bytes are no longer in the store, and the body given is empty. */
  requestLost?: boolean;
  /** Set when it is read from the store: the pieces that its request was put together from. */
  pieces?: ReadonlyMap<string, Piece>;
}

export interface ExchangeRow {
  ended_at: number;
  id: string;
  /** Orders exchanges that ended in the same millisecond. */
  arrival: number;
  origin: Origin;
  label: string;
  head: string;
  request_root: string;
  response_body: string;
  response_binary: boolean;
}

type ExchangeKey = Pick<Exchange, 'id' | 'endedAt'>;

export interface ExchangeFilter {
  label?: string;
  person?: string;
  runId?: string;
  /** A further condition on the table, with its parameters. */
  where?: { sql: string; params: Record<string, unknown> };
}

export function arrivedBefore(before: number): ExchangeFilter['where'] {
  return { sql: 'arrival < {before:Int64}', params: { before } };
}

/** The exchanges that have no call in a generation, from some value of a column on. */
export function notYetDerived(
  generation: number,
  column: 'arrival' | 'ended_at',
  since: number,
): ExchangeFilter['where'] {
  const recent = `${column} >= {since:Int64}`;
  const sql = `${recent} AND id NOT IN (SELECT id FROM call_rows WHERE generation = {generation:UInt32}
    AND id IN (SELECT id FROM exchanges WHERE ${recent}))`;
  return { sql, params: { since, generation } };
}

const PAGE_ROWS = 200;
const PIECE_BYTES_KEPT = 48 * 2 ** 20;

export function exchangeRow({ exchange, origin, problem, unread }: StoredExchange, requestRoot: string): ExchangeRow {
  const { id, label, endedAt, request, response, ...rest } = exchange;
  const binary = !isUtf8(response.body);
  const bodiless = { request: { ...request, body: undefined }, response: { ...response, body: undefined } };
  return {
    ended_at: Math.round(endedAt),
    id,
    arrival: tick(),
    origin,
    label,
    head: JSON.stringify({ ...rest, ...bodiless, problem, unread }),
    request_root: requestRoot,
    response_body: response.body.toString(binary ? 'base64' : 'utf8'),
    response_binary: binary,
  };
}

function restore(row: ExchangeRow, pieces?: ReadonlyMap<string, Piece>): StoredExchange {
  const { problem, unread, ...head } = JSON.parse(row.head) as Exchange & Pick<StoredExchange, 'problem' | 'unread'>;
  const request = { ...head.request, body: pieces ? joinPieces(row.request_root, pieces) : Buffer.alloc(0) };
  const response = {
    ...head.response,
    body: Buffer.from(row.response_body, row.response_binary ? 'base64' : 'utf8'),
  };
  const exchange = { ...head, id: row.id, label: row.label, endedAt: row.ended_at, request, response };
  return { exchange, origin: row.origin, problem, unread, pieces };
}

function pieceCache(): LRUCache<string, Piece> {
  return new LRUCache({ maxSize: PIECE_BYTES_KEPT, sizeCalculation: ({ text }) => text.length + 500 });
}

/** The raw data. Rows never change, and everything else can be derived from them. */
export class Exchanges {
  constructor(private readonly database: Database) {}

  /** Pieces go first, so that no exchange ever points to one that is missing. */
  async write(pieces: Piece[], rows: ExchangeRow[]): Promise<void> {
    await this.database.insert('pieces', pieces);
    await this.database.insert('exchanges', rows);
  }

  async get(key: ExchangeKey): Promise<Exchange | undefined> {
    const row = await this.#row(key);
    const pieces = row && (await this.#collectPieces(row.request_root, pieceCache()));
    return row && pieces && restore(row, pieces).exchange;
  }

  /** Spares the queries that put the request together. */
  async getResponse(key: ExchangeKey): Promise<Exchange['response'] | undefined> {
    const row = await this.#row(key);
    return row && restore(row).exchange.response;
  }

  /** In the order in which they ended, with memory that does not grow with their number. */
  async *read(filter: ExchangeFilter = {}): AsyncGenerator<StoredExchange> {
    const cache = pieceCache();
    for (let rows = await this.#page(filter); rows.length > 0; rows = await this.#page(filter, rows.at(-1))) {
      await this.#warm(rows, cache);
      for (const row of rows) {
        // Pieces may be missing through damage, or a deletion during this read. The other exchanges are still read.
        const pieces = await this.#collectPieces(row.request_root, cache);
        yield pieces
          ? restore(row, pieces)
          : { ...restore(row), requestLost: true, problem: 'Its request was lost from the store.' };
      }
    }
  }

  async #row({ id, endedAt }: ExchangeKey): Promise<ExchangeRow | undefined> {
    const [row] = await this.database.query<ExchangeRow>(
      'SELECT * FROM exchanges WHERE ended_at = {endedAt:Int64} AND id = {id:String} LIMIT 1',
      { id, endedAt: Math.round(endedAt) },
    );
    return row;
  }

  #page({ label, person, runId, where }: ExchangeFilter, after?: ExchangeRow): Promise<ExchangeRow[]> {
    const conditions = [
      after && 'ended_at >= {endedAt:Int64} AND (ended_at, arrival) > ({endedAt:Int64}, {arrival:Int64})',
      label !== undefined && 'label = {label:String}',
      person !== undefined && "JSONExtractString(head, 'person') = {person:String}",
      runId !== undefined && '(ended_at, id) IN (SELECT ended_at, id FROM call_rows WHERE run_id = {runId:String})',
      where?.sql,
    ];
    const page = `SELECT ended_at, id FROM exchanges FINAL WHERE ${['true', ...conditions].filter(Boolean).join(' AND ')}
      ORDER BY ended_at, arrival LIMIT ${PAGE_ROWS}`;
    return this.database.query<ExchangeRow>(
      `SELECT * FROM exchanges FINAL WHERE (ended_at, id) IN (${page}) ORDER BY ended_at, arrival`,
      { label, person, runId, endedAt: after?.ended_at, arrival: after?.arrival, ...where?.params },
    );
  }

  /** Fetches a page's new pieces together, level by level, until the cache is half spent. */
  async #warm(rows: ExchangeRow[], cache: LRUCache<string, Piece>): Promise<void> {
    let room = PIECE_BYTES_KEPT / 2;
    let wanted = rows.map((row) => row.request_root);
    while (wanted.length > 0) {
      const missing = [...new Set(wanted)].filter((hash) => !cache.has(hash));
      wanted = [];
      for (const hashes of inChunks(missing)) {
        for (const piece of await this.#fetch(hashes)) {
          cache.set(piece.hash, piece);
          wanted.push(...piece.children);
          room -= piece.text.length;
        }
        if (room < 0) return;
      }
    }
  }

  /** Undefined if a piece is missing. */
  async #collectPieces(root: string, cache: LRUCache<string, Piece>): Promise<Map<string, Piece> | undefined> {
    const pieces = new Map<string, Piece>();
    for (let level = [root]; level.length > 0;) {
      const found = level.flatMap((hash) => cache.get(hash) ?? []);
      for (const hashes of inChunks(level.filter((hash) => !cache.has(hash)))) {
        for (const piece of await this.#fetch(hashes)) {
          cache.set(piece.hash, piece);
          found.push(piece);
        }
      }
      if (found.length < level.length) return undefined;
      for (const piece of found) pieces.set(piece.hash, piece);
      level = [...new Set(found.flatMap((piece) => piece.children))].filter((hash) => !pieces.has(hash));
    }
    return pieces;
  }

  #fetch(hashes: string[]): Promise<Piece[]> {
    const sql = 'SELECT hash, text, children, binary FROM pieces WHERE hash IN {hashes:Array(UUID)} LIMIT 1 BY hash';
    return this.database.query(sql, { hashes });
  }
}
