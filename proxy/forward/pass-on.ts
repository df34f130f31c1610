import type { IncomingMessage, RequestOptions, ServerResponse } from 'node:http';
import { Http2ServerRequest, Http2ServerResponse } from 'node:http2';
import { isIP } from 'node:net';
import type { Duplex } from 'node:stream';
import tls from 'node:tls';
import { errorAnswer } from '../answers.ts';
import { describeFailure } from '../failures.ts';
import { endToEnd, headerPairs, type RawHeaders } from '../headers.ts';
import type { UpgradeRequest } from '../websocket/upgrade.ts';
import { toSocketAddress, clientFor, dial, splice } from './tunnel.ts';

export type Request = IncomingMessage | Http2ServerRequest;
export type Response = ServerResponse | Http2ServerResponse;

/** The next server of a request: the recording proxy, the user's outbound proxy, or the origin itself. */
export interface Hop {
  server: URL;
  path: string;
  /** `Host`, and whatever else is for this hop alone. */
  headers: RawHeaders;
}

const MAX_HEADER_BYTES = 256 * 1024;

function requestHeaders(request: Request, hop: Hop): RawHeaders {
  const own = headerPairs(endToEnd(request.rawHeaders)).filter(([name]) => !name.startsWith(':'));
  const isUnsized =
    request instanceof Http2ServerRequest
      ? !request.stream.endAfterHeaders && !request.headers['content-length']
      : request.headers['transfer-encoding'];
  return [...hop.headers, ...own.flat(), ...(isUnsized ? ['Transfer-Encoding', 'chunked'] : [])];
}

function startAnswer(response: Response, status: number, headers: RawHeaders, message?: string): void {
  response.sendDate = false;
  if (!(response instanceof Http2ServerResponse)) return response.writeHead(status, message, headers).flushHeaders();
  const values = new Map<string, string[]>();
  for (const [name, value] of headerPairs(headers))
    values.set(name.toLowerCase(), [...(values.get(name.toLowerCase()) ?? []), value]);
  // Node refuses to repeat most headers over HTTP/2.
  for (const [name, all] of values) response.setHeader(name, name === 'set-cookie' ? all : all.join(', '));
  response.writeHead(status);
}

/** What was written is delivered first, and then the client sees that the answer is unfinished. */
function breakOff(response: Response): void {
  if (!(response instanceof Http2ServerResponse)) return response.socket?.destroySoon();
  const { stream } = response;
  // `close` would end the stream in good order first.
  stream.write('', () => stream.destroy(new Error('the answer broke off')));
}

/** Relays one request, of HTTP/1.1 or HTTP/2, unbuffered. Aborts and resets are mirrored. */
export function passOn(request: Request, response: Response, hop: Hop): void {
  const options: RequestOptions = {
    ...toSocketAddress(hop.server),
    method: request.method,
    path: hop.path,
    headers: requestHeaders(request, hop),
    maxHeaderSize: MAX_HEADER_BYTES,
  };
  const onward = clientFor(hop.server).request(options);
  let received: IncomingMessage | undefined;
  onward.on('response', (answer) => {
    received = answer;
    startAnswer(response, answer.statusCode ?? 502, endToEnd(answer.rawHeaders), answer.statusMessage);
    answer.on('error', () => breakOff(response));
    answer.on('end', () => response.addTrailers(answer.trailers)).pipe(response);
  });
  onward.on('error', (error) => {
    if (received) return;
    const why = `cannot reach ${hop.server.origin}: ${describeFailure(error)}.`;
    const { status, headers, chunks } = errorAnswer(request.url ?? '', 502, why);
    startAnswer(response, status, Object.entries(headers).flat());
    response.end(Buffer.concat(chunks));
  });
  response.on('close', () => received?.complete || onward.destroy());
  request.on('error', () => onward.destroy()).pipe(onward);
}

/** Hands a WebSocket, or any other upgrade, to the next server whole. */
export async function passOnUpgrade({ request, socket, head }: UpgradeRequest, hop: Hop): Promise<void> {
  socket.on('error', () => socket.destroy());
  const plain = await dial(hop.server, undefined).catch(() => void socket.destroy());
  if (!plain) return;
  const { host } = toSocketAddress(hop.server);
  const servername = isIP(host) ? undefined : host;
  const onward: Duplex = hop.server.protocol === 'https:' ? tls.connect({ socket: plain, host, servername }) : plain;
  const own = headerPairs(request.rawHeaders).filter(([name]) => !/^(host|proxy-.*)$/i.test(name));
  // If the upgrade is declined, a later request on this connection would go there with its path unchanged.
  const last = request.headers.upgrade?.toLowerCase() === 'websocket' ? [] : [['Connection', 'close']];
  const lines = [...headerPairs(hop.headers), ...own, ...last].map((pair) => `${pair.join(': ')}\r\n`);
  onward.write(`${request.method} ${hop.path} HTTP/1.1\r\n${lines.join('')}\r\n`, 'latin1');
  socket.unshift(head);
  splice(socket, onward);
}
