import { once } from 'node:events';
import http, { type IncomingMessage, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { endToEnd } from '../../proxy/headers.ts';
import { errorMessage } from '../../schemas/user-error.ts';
import { connectTo, siteSocket } from './sockets.ts';
import type { Supervisor } from './supervisor.ts';

/** What monitors ask for all day. The answers cannot change while the collector rests, so these do not wake it. */
const POLLED_PATHS = new Set(['/api/health', '/api/metrics']);
/** The headers by which the collector decides who may read an answer. */
const ACCESS_HEADERS = ['host', 'origin', 'authorization', 'cookie'];
const MOST_POLLERS = 32;
const RECONNECT_MS = 50;

interface Poll {
  request: http.RequestOptions;
  /** As of the start of the rest. */
  answer?: { headers: string[]; body: Buffer };
}

/**
 * Serves the port of the dashboard and API by passing each request to the collector. It is in the proxy's process, so
 * that the port stays open while the collector rests or restarts.
 */
export class DashboardPort {
  readonly server = http.createServer(
    { requestTimeout: 0 },
    (request, response) => void this.#answer(request, response),
  );
  /** Polls aside. An open page always has one, for its events. */
  requestsInFlight = 0;
  readonly #polls = new LRUCache<string, Poll>({ max: MOST_POLLERS });

  constructor(
    private readonly dataDir: string,
    private readonly collector: Pick<Supervisor, 'isResting' | 'waitUntilServing'>,
    private readonly onActivity: () => void,
  ) {}

  /** Asks again all that has been polled, and keeps the answers for the rest that follows. */
  async refreshPolls(): Promise<void> {
    for (const poll of [...this.#polls.values()]) {
      poll.answer = undefined;
      const socket = await this.#connect();
      try {
        const sent = http.request({ ...poll.request, createConnection: () => socket }).end();
        const [answer] = (await once(sent, 'response')) as [IncomingMessage];
        if (answer.statusCode === 200)
          poll.answer = { headers: endToEnd(answer.rawHeaders), body: await buffer(answer) };
      } finally {
        socket.destroy();
      }
    }
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.method === 'GET' && POLLED_PATHS.has(request.url ?? '')) {
      const { answer } = this.#rememberPoll(request);
      if (answer && this.collector.isResting) return void response.writeHead(200, answer.headers).end(answer.body);
    } else this.#countActivity(response);
    let socket: Socket;
    try {
      socket = await this.#connect();
    } catch (error) {
      response.writeHead(503, { 'content-type': 'application/json' });
      return void response.end(JSON.stringify({ error: errorMessage(error) }));
    }
    // A collector that dies on a request resets it, which tells a command to send it again.
    await forward(request, response, socket).catch(() => response.destroy());
    socket.destroy();
  }

  #countActivity(response: ServerResponse): void {
    this.requestsInFlight++;
    this.onActivity();
    response.once('close', () => {
      this.requestsInFlight--;
      this.onActivity();
    });
  }

  #rememberPoll({ url, headers }: IncomingMessage): Poll {
    const access = Object.entries(headers).filter(([name]) => ACCESS_HEADERS.includes(name));
    const request = { path: url, headers: Object.fromEntries(access) };
    const key = JSON.stringify(request);
    const poll = this.#polls.get(key) ?? { request };
    this.#polls.set(key, poll);
    return poll;
  }

  async #connect(): Promise<Socket> {
    for (; ; await sleep(RECONNECT_MS)) {
      await this.collector.waitUntilServing();
      const socket = await connectTo(siteSocket(this.dataDir));
      if (socket) return socket.on('error', () => socket.destroy());
    }
  }
}

async function forward(request: IncomingMessage, response: ServerResponse, socket: Socket): Promise<void> {
  if (response.destroyed) return;
  response.once('close', () => socket.destroy());
  const { expect: _answeredAlready, ...headers } = request.headers;
  const sent = http.request({
    method: request.method,
    path: request.url,
    // So that a refusal which comes before the whole body is not followed by a reset.
    headers: {
      ...headers,
      connection: 'keep-alive',
      ...('encrypted' in request.socket && { 'x-forwarded-proto': 'https' }),
    },
    createConnection: () => socket,
  });
  request.pipe(sent.on('error', () => socket.destroy()));
  const [answer] = (await once(sent, 'response')) as [IncomingMessage];
  await pipeline(answer, response.writeHead(answer.statusCode ?? 502, endToEnd(answer.rawHeaders)));
  request.unpipe(sent).resume();
}
