import { STATUS_CODES, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { errorBody, detectFormat } from '../catalog/formats/index.ts';
import type { HeaderMap } from '../schemas/exchange.ts';
import { headerPairs, type RawHeaders } from './headers.ts';

/** A whole response of the proxy's own. */
export interface Answer {
  status: number;
  headers: HeaderMap;
  /** Over HTTP each chunk is written separately, as in a stream. On a WebSocket each is a frame. */
  chunks: Buffer[];
}

export function jsonAnswer(status: number, headers: HeaderMap, body: object): Answer {
  const bytes = Buffer.from(JSON.stringify(body));
  const length = String(bytes.length);
  return {
    status,
    headers: { 'content-type': 'application/json', ...headers, 'content-length': length },
    chunks: [bytes],
  };
}

/** In the error shape of the API that `path` belongs to, so that the harness shows the message. */
export function errorAnswer(path: string, status: number, message: string): Answer {
  const body = errorBody(detectFormat('POST', path), status, `harnesscope: ${message}`);
  return jsonAnswer(status, { 'x-content-type-options': 'nosniff' }, body);
}

export function send(response: ServerResponse, { status, headers, chunks }: Answer): void {
  response.writeHead(status, headers);
  for (const chunk of chunks) response.write(chunk);
  response.end();
}

/** Answers an upgrade request, for which Node gives only the socket. */
export function sendAndClose(socket: Duplex, status: number, headers: RawHeaders, chunks: Buffer[]): void {
  const lines = headerPairs([...headers, 'connection', 'close']).map(([name, value]) => `${name}: ${value}\r\n`);
  socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ''}\r\n${lines.join('')}\r\n`, 'latin1');
  socket.end(Buffer.concat(chunks), () => socket.destroy());
}
