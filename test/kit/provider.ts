import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export type Handler = (request: http.IncomingMessage, response: http.ServerResponse, body: Buffer) => unknown;

export interface Provider {
  url: string;
  server: http.Server;
  /** Assign to it to change how requests are answered. */
  handle: Handler;
  received: { method?: string; url?: string; headers: http.IncomingHttpHeaders; body: Buffer }[];
  close(): void;
}

export const MODEL = 'claude-sonnet-4-5';
export const SSE = { 'content-type': 'text/event-stream' };

/** The body of a request in Anthropic's format. */
export function question(text: string, extra: object = {}) {
  return JSON.stringify({
    model: MODEL,
    max_tokens: 1024,
    stream: true,
    messages: [{ role: 'user', content: text }],
    ...extra,
  });
}

/** A streamed answer in Anthropic's format. */
export function answer(text = 'Done.', { model = MODEL, input = 20, output = 5 } = {}) {
  return [
    {
      type: 'message_start',
      message: { role: 'assistant', model, content: [], usage: { input_tokens: input, output_tokens: 1 } },
    },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: output } },
    { type: 'message_stop' },
  ]
    .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
    .join('');
}

/** An upstream on a free loopback port. */
export async function startProvider(handle: Handler = (_, response) => response.writeHead(200, SSE).end(answer())) {
  const server = http.createServer({ keepAliveTimeout: 120_000 }, (request, response) => {
    const { method, url, headers } = request;
    buffer(request).then(
      (body) => {
        provider.received.push({ method, url, headers, body });
        provider.handle(request, response, body);
      },
      () => response.destroy(),
    );
  });
  await once(server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }), 'listening');
  const provider: Provider = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    server,
    handle,
    received: [],
    close: () => server.close().closeAllConnections(),
  };
  return provider;
}

/** Starts a request with only the headers given, unlike `fetch`. A POST if it has a body. */
export function open(url: string, body?: string | Buffer, options: http.RequestOptions = {}) {
  const request = http.request(url, { method: body === undefined ? 'GET' : 'POST', agent: false, ...options });
  return request.on('error', () => undefined).end(body);
}

export async function responseTo(request: http.ClientRequest) {
  const [response] = (await once(request, 'response')) as [http.IncomingMessage];
  return response.on('error', () => undefined);
}

/** Rejects if the answer is cut off. */
export async function send(url: string, body?: string | Buffer, options?: http.RequestOptions) {
  const response = await responseTo(open(url, body, options));
  const bytes = await buffer(response);
  return { status: response.statusCode, headers: response.headers, body: bytes, text: bytes.toString(), response };
}

/** The source of `post(baseUrl, body, headers)`, for a stand-in harness. Loading `fetch` would be most of its work. */
export const POST = `
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { text as readText } from 'node:stream/consumers';
async function post(baseUrl, body, headers) {
  // An import of node:http would load fetch too.
  const { request } = createRequire(process.execPath)('node:http');
  const [response] = await once(request(baseUrl + '/v1/messages', { method: 'POST', headers }).end(body), 'response');
  return { status: response.statusCode, text: await readText(response) };
}`;
