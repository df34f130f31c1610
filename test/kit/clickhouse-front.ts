import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Session } from 'chdb';
import { scratch } from './product.ts';

const NOT_SETTINGS = new Set([
  'query',
  'query_id',
  'database',
  'default_format',
  'wait_end_of_query',
  'enable_http_compression',
]);
const quoted = (value: string) => `'${value.replace(/[\\']/g, '\\$&')}'`;
const assign = (entries: [string, string][]) =>
  `SET ${entries.map(([name, value]) => `${name} = ${quoted(value)}`).join(', ')}`;
const isParameter = ([name]: [string, string]) => name.startsWith('param_');

/**
 * ClickHouse's HTTP interface in front of chdb, to try `--clickhouse` over a real socket with no server installed.
 * It binds this process's one chdb folder. While `isAway`, it resets every connection.
 */
export async function startClickHouseFront() {
  const folder = scratch();
  const keeper = new Session(folder);

  /** Free sessions, by their database and settings. Setting one up takes longer than most queries. */
  const idle = new Map<string, Session[]>();
  let isClosed = false;

  async function run({ searchParams }: URL, body: string) {
    const given = [...searchParams].filter(([name]) => !NOT_SETTINGS.has(name));
    const parameters = given.filter(isParameter);
    const use = `USE \`${searchParams.get('database') ?? 'default'}\``;
    const key = use + assign(given.filter((entry) => !isParameter(entry)));
    // A read-only session takes no new parameters.
    const isReusable = !searchParams.has('readonly');
    const used = idle.get(key)?.pop();
    const session = used ?? new Session(folder);
    let isSound = false;
    try {
      if (!used) await session.queryAsync(use);
      if (!used || parameters.length > 0) await session.queryAsync(assign(used ? parameters : given));
      const sql = [searchParams.get('query'), body].filter(Boolean).join('\n');
      const result = await session.queryAsync(sql, { format: searchParams.get('default_format') ?? 'TSV' });
      isSound = true;
      return result.bytes();
    } finally {
      // A query that fails may leave part of its answer in the session.
      if (isSound && isReusable && !isClosed) idle.set(key, [...(idle.get(key) ?? []), session]);
      else session.close();
    }
  }

  const server = http.createServer({ maxHeaderSize: 2 ** 20 }, async (request, response) => {
    if (front.isAway) return void request.socket.destroy();
    try {
      response.end(await run(new URL(request.url ?? '', 'http://front'), await text(request)));
    } catch (error) {
      response.writeHead(500).end(String(error));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  let databases = 0;
  const front = {
    isAway: false,
    newDatabaseUrl: () => `http://127.0.0.1:${(server.address() as AddressInfo).port}/test_${++databases}`,
    close() {
      server.close().closeAllConnections();
      isClosed = true;
      for (const session of [keeper, ...[...idle.values()].flat()]) session.close();
    },
  };
  return front;
}
