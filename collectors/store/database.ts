import type { ClickHouseClient, ClickHouseClientConfigOptions } from '@clickhouse/client';
import { ClickHouseLogLevel } from '@clickhouse/client';
import { Base64, wellFormedJson } from './json-rows.ts';

export type Params = Record<string, unknown>;

export const CLIENT_OPTIONS: ClickHouseClientConfigOptions = {
  json: { stringify: wellFormedJson },
  log: { level: ClickHouseLogLevel.OFF },
};

export const QUERY_SETTINGS = {
  output_format_json_quote_64bit_integers: 0,
  // Parallel parsing caps the size of a row, and a row may hold a whole document.
  input_format_parallel_parsing: 0,
  // An object goes into a String column as its JSON text, which spares escaping that text a second time.
  input_format_json_read_objects_as_strings: 1,
  async_insert: 0,
  // Compiling a query to machine code takes longer than running any of ours, and pages the compiler into memory.
  compile_expressions: 0,
  compile_aggregate_expressions: 0,
  compile_sort_description: 0,
  // Each generation is a partition. FINAL would otherwise let a rebuild's rows hide those that are being served.
  do_not_merge_across_partitions_select_final: 1,
  mutations_sync: '2',
  allow_nondeterministic_mutations: 1,
} as const;

/** For SQL that a user wrote. `readonly` comes last, because it forbids setting the others. */
export const READ_ONLY_SETTINGS = {
  max_execution_time: 60,
  max_memory_usage: '2000000000',
  // The view `steps` groups all the texts that it is asked for.
  max_bytes_before_external_group_by: '300000000',
  max_result_bytes: '200000000',
  readonly: '1',
} as const;

/** An embedded ClickHouse or a server. */
export interface Engine {
  client: ClickHouseClient;
  insert(table: string, rows: object[], columns?: string[]): Promise<unknown>;
  /** Other collectors may be writing to it too. */
  shared: boolean;
  /** Opens a separate client, because a read-only session cannot be made writable again. */
  openReadOnly(settings: Record<string, string | number>): Promise<ClickHouseClient>;
}

/** The same SQL runs on either engine. Values always go in as parameters, such as `{id:String}`. */
export class Database {
  /** A statement that fails is run once more if `repair` resolves to true. */
  constructor(
    readonly engine: Engine,
    readonly repair: (error: unknown) => Promise<boolean> = async () => false,
  ) {}

  query<Row>(sql: string, params?: Params): Promise<Row[]> {
    return this.#retryAfterRepair(async () => {
      const result = await this.engine.client.query({ query: sql, query_params: params, format: 'JSONEachRow' });
      return result.json<Row>();
    });
  }

  async command(sql: string, params?: Params): Promise<void> {
    await this.#retryAfterRepair(() => this.engine.client.command({ query: sql, query_params: params }));
  }

  async insert(table: string, rows: object[]): Promise<void> {
    const [first] = rows;
    if (!first) return;
    // Base64 goes to an `EPHEMERAL` column, which takes a value only if the insert names it.
    const columns = Object.values(first).some((value) => value instanceof Base64) ? Object.keys(first) : undefined;
    await this.#retryAfterRepair(() => this.engine.insert(table, rows, columns));
  }

  async #retryAfterRepair<Result>(run: () => Promise<Result>): Promise<Result> {
    try {
      return await run();
    } catch (error) {
      if (await this.repair(error)) return run();
      throw error;
    }
  }
}

/** Parameters travel in a URL, so long lists of them go in several queries. */
export function inChunks<Item>(items: readonly Item[], size = 500): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, n) => items.slice(n * size, (n + 1) * size));
}

let lastTick = 0;

/** Microseconds since the epoch, and never the same twice in one process. */
export function tick(): number {
  lastTick = Math.max(lastTick + 1, Date.now() * 1000);
  return lastTick;
}
