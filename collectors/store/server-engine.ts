import { createClient, type ClickHouseClient, type ClickHouseSettings } from '@clickhouse/client';
import { errorMessage, UserError } from '../../schemas/user-error.ts';
import { CLIENT_OPTIONS, QUERY_SETTINGS, READ_ONLY_SETTINGS, type Engine } from './database.ts';

const DEFAULT_DATABASE = 'harnesscope';
/** Deleting from a large table takes minutes. */
const REQUEST_TIMEOUT_MS = 30 * 60_000;

/** Connects to `http://user:password@host:8123/database`, and creates the database if it is not there. */
export async function openServerEngine(address: string): Promise<Engine> {
  const given = URL.parse(address);
  if (!given || !/^https?:$/.test(given.protocol)) {
    throw new UserError('--clickhouse must be a URL such as http://user:password@host:8123/harnesscope');
  }
  const database = decodeURIComponent(given.pathname.slice(1)) || DEFAULT_DATABASE;
  const login = {
    username: decodeURIComponent(given.username) || 'default',
    password: decodeURIComponent(given.password),
  };
  const connect = (name?: string, settings: ClickHouseSettings = {}): ClickHouseClient =>
    createClient({
      ...CLIENT_OPTIONS,
      ...login,
      url: given.origin,
      database: name,
      request_timeout: REQUEST_TIMEOUT_MS,
      clickhouse_settings: { ...QUERY_SETTINGS, ...settings },
    });

  const setup = connect();
  try {
    await setup.command({ query: 'CREATE DATABASE IF NOT EXISTS {database:Identifier}', query_params: { database } });
  } catch (error) {
    throw new UserError(`cannot use ClickHouse at ${given.origin} (${errorMessage(error)}). Check --clickhouse.`);
  } finally {
    await setup.close();
  }
  const client = connect(database);
  return {
    client,
    insert: (table, values, columns) =>
      client.insert({ table, values, columns: columns as [string] | undefined, format: 'JSONEachRow' }),
    shared: true,
    openReadOnly: async (settings) => connect(database, { ...settings, ...READ_ONLY_SETTINGS }),
  };
}
