import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { createClient, type Client } from '../catalog/api-client.ts';
import type { ApiOperation } from '../collectors/api/api.ts';
import { errorMessage, UserError } from '../schemas/user-error.ts';
import { describeDamage } from './damage-warning.ts';
import { resolveDataDir } from './data-dir.ts';
import { resolveSettings, type DataFlags } from './flags.ts';
import { connectToRemote, remoteAddress } from './remote.ts';
import { warn } from './server/banner.ts';
import { findServer, type Server } from './server/client.ts';
import { tryLock, type Lock } from './server/lock.ts';

export type Api = Client<ApiOperation>;

const WAIT_SECONDS = 120;
const RETRY_AFTER_MS = 200;

/** Unlike `fetch`, it waits as long as a rebuild may take, and unlike undici it takes no tenth of a second to load. */
async function send(url: string, token: string, { method, body, signal }: RequestInit): Promise<Response> {
  const { request } = await (url.startsWith('https:') ? import('node:https') : import('node:http'));
  const headers = { authorization: `Bearer ${token}` };
  const sent = request(url, { method, headers, agent: false, signal: signal ?? undefined }).end(body);
  // A failure after the headers reaches the reader of the body.
  sent.on('error', () => undefined);
  const [answer] = (await once(sent, 'response')) as [IncomingMessage];
  const init = { status: answer.statusCode, headers: answer.headers as Record<string, string> };
  return new Response(answer.statusCode === 204 ? void answer.resume() : answer, init);
}

/** The API of a running server. */
export async function connectToServer(server: Server): Promise<Api> {
  return createClient<ApiOperation>(async (path, init) => {
    // If the collector dies on a GET or a PUT, which are safe to repeat, its replacement is asked once more.
    for (let retries = ['GET', 'PUT'].includes(init.method ?? 'GET') ? 1 : 0; ; retries--) {
      const url = await server.control('waitForCollector');
      try {
        return await send(url + path, server.token, init);
      } catch (error) {
        const reason = errorMessage((error as Error).cause ?? error);
        if (retries === 0) throw new UserError(`the server at ${url} did not answer (${reason}); try again.`);
        await sleep(RETRY_AFTER_MS);
      }
    }
  });
}

/** Retries while a server is starting or another command has the store open. */
async function findServerOrLockStore(dataDir: string): Promise<Server | Lock> {
  for (const deadline = Date.now() + WAIT_SECONDS * 1000; Date.now() < deadline;) {
    const found = (await findServer(dataDir)) ?? (await tryLock(dataDir, 'store'));
    if (found) return found;
    await sleep(100 + Math.random() * 200);
  }
  throw new UserError(`another harnesscope command is using ${dataDir}; wait for it, or give another --data.`);
}

/** Gives a command the API: that of `--server`, that of the server on the data folder or, with none, one opened in this process. */
export async function withApi<Result>(
  flags: DataFlags,
  use: (api: Api, server?: Server) => PromiseLike<Result>,
): Promise<Result> {
  const address = remoteAddress(flags);
  if (address) return use((await connectToRemote(address, flags)).api);
  const dataDir = resolveDataDir(flags);
  const found = await findServerOrLockStore(dataDir);
  try {
    if ('token' in found) return await use(await connectToServer(found), found);
    const { config, clickhouseUrl } = resolveSettings(flags);
    const { openCollector } = await import('../collectors/collector.ts');
    const collector = await openCollector({ dataDir, config, clickhouseUrl });
    return await Promise.resolve(use(createClient<ApiOperation>(collector.api.request))).finally(() =>
      collector.close(),
    );
  } finally {
    if ('token' in found) found.close();
    else found.release();
    // Checked last, since this command may be the one that finds the damage.
    const damage = describeDamage(dataDir);
    if (damage) warn(damage);
  }
}
