import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createClient, parseError, type ClickHouseClientConfigOptions } from '@clickhouse/client';
import { Session } from 'chdb';
import { createChdbConnection, type ChdbConnection } from 'chdb/connection';
import { errorMessage } from '../../../schemas/user-error.ts';
import { CLIENT_OPTIONS, Database, QUERY_SETTINGS, READ_ONLY_SETTINGS, type Engine } from '../database.ts';
import { encodeRows } from '../json-rows.ts';
import { migrate } from '../migrate.ts';
import { finishReplacing, hasBrokenDefinitions, replaceDefinitions } from './definitions.ts';

/** ClickHouse's defaults suit a machine of its own. These suit a program that is left running on a laptop. */
const SERVER_SETTINGS = {
  mark_cache_size: 16 * 2 ** 20,
  memory_worker_period_ms: 2000,
  memory_worker_use_cgroup: 0,
  database_atomic_delay_before_drop_table_sec: 0,
  // They help to plan joins of large tables, which no query has, and cost each part a file and each insert some work.
  merge_tree: '<auto_statistics_types></auto_statistics_types>',
  // For columns with no codec of their own. The default, LZ4, gains little on lists of hashes.
  compression: '<case><method>zstd</method></case>',
};

const CRASH_SIGNALS = ['SIGABRT', 'SIGSEGV', 'SIGBUS', 'SIGILL', 'SIGFPE', 'SIGSYS', 'SIGTRAP'];

/**
 * chdb installs handlers that put a crashed thread to sleep, so a process that aborts or runs out of heap would hang
 * with the store locked. Removing a signal's last listener gives the signal its default action again.
 */
function letCrashesEndProcess(): void {
  const listener = (): void => undefined;
  for (const signal of CRASH_SIGNALS) process.on(signal, listener).off(signal, listener);
}

/** chdb hands what a failed query had already written to the next one, so an empty query runs in between to take it. */
function discardFailedOutput(connection: ChdbConnection): ChdbConnection {
  const query = connection.query.bind(connection);
  let last: Promise<unknown> = Promise.resolve();
  connection.query = (params) => {
    const result = last.then(() => query(params));
    last = result.catch(() => connection.ping({ select: true }));
    return result;
  };
  return connection;
}

/** Unlike the client's insert, it hands over bytes, which are not copied on this thread. It fails as the client does. */
function insertBytes({ chdb }: ChdbConnection, table: string, rows: object[], columns?: string[]): Promise<unknown> {
  return chdb.rawInsert({ table, columns, values: encodeRows(rows), format: 'JSONEachRow' }).catch((error: unknown) => {
    throw parseError(errorMessage(error));
  });
}

async function connect(folder: string, settings: object = {}): Promise<Pick<Engine, 'client' | 'insert'>> {
  const embedded = discardFailedOutput(createChdbConnection({ path: folder }));
  // chdb is typed against its own copy of the client's interfaces.
  const connection = embedded as ClickHouseClientConfigOptions['connection'];
  const client = createClient({ ...CLIENT_OPTIONS, connection });
  const assignments = Object.entries({ ...QUERY_SETTINGS, ...settings }).map(([name, value]) => `${name} = ${value}`);
  await client.command({ query: 'CREATE DATABASE IF NOT EXISTS harnesscope' });
  await client.command({ query: 'USE harnesscope' });
  await client.command({ query: `SET ${assignments.join(', ')}` });
  return { client, insert: (...given) => insertBytes(embedded, ...given) };
}

/** chdb binds one folder to a process, so close one store before opening another. */
export async function openEmbeddedEngine(dataDir: string): Promise<Engine> {
  const folder = path.join(dataDir, 'clickhouse');
  finishReplacing(folder);
  // The engine does not say why it cannot load. If the folder is not the cause, the fresh one below fails too, and
  // throws.
  const engine = hasBrokenDefinitions(folder) ? undefined : await startEngine(folder).catch(() => undefined);
  if (engine) return engine;
  await replaceDefinitions(folder, async (fresh) => {
    const started = await startEngine(fresh);
    await migrate(new Database(started)).finally(() => started.client.close());
  });
  console.error('harnesscope: the store could not be loaded, so its table definitions were made again.');
  return startEngine(folder);
}

async function startEngine(folder: string): Promise<Engine> {
  const configFile = path.join(folder, 'engine.xml');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const elements = Object.entries(SERVER_SETTINGS).map(([name, value]) => `<${name}>${value}</${name}>`);
  const config = `<clickhouse>${elements.join('')}</clickhouse>`;
  // Writing it anew would fail on a full disk.
  if (!existsSync(configFile) || readFileSync(configFile, 'utf8') !== config) writeFileSync(configFile, config);
  // Only the session that starts the engine can configure it, and `createChdbConnection` takes no arguments for that.
  const starter = new Session(folder, { connectionArgs: [`--config-file=${configFile}`] });
  letCrashesEndProcess();
  try {
    return {
      ...(await connect(folder)),
      shared: false,
      openReadOnly: async (settings) => (await connect(folder, { ...settings, ...READ_ONLY_SETTINGS })).client,
    };
  } finally {
    starter.close();
  }
}
