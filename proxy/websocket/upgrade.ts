import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { WebSocket, WebSocketServer } from 'ws';
import type { Outcome } from '../../schemas/exchange.ts';
import { errorAnswer, sendAndClose } from '../answers.ts';
import { whyUnreachable } from '../failures.ts';
import type { Target } from '../directory.ts';
import { endToEnd, toHeaderMap, headerPairs, type RawHeaders } from '../headers.ts';
import { Capture } from '../journal/capture.ts';
import { Recording } from '../journal/recording.ts';
import { outboundProxyFor } from '../outbound-proxy.ts';
import { describeOpening, upstreamHeaders, type RelayContext } from '../relay/call.ts';
import { KeyMask } from '../relay/key-mask.ts';
import { bridge } from './bridge.ts';

/** A message is held whole, so a larger one closes the socket. Providers stop far below this. */
const SOCKET_OPTIONS = { maxPayload: 256 * 1024 * 1024, autoPong: false, skipUTF8Validation: true };

export interface UpgradeRequest {
  request: IncomingMessage;
  socket: Duplex;
  head: Buffer;
}

/** Opens the upstream's socket first, so that the client gets the upstream's own answer, a refusal included. */
export function relayWebSocket(context: RelayContext, target: Target, upgrade: UpgradeRequest): void {
  const { request, socket } = upgrade;
  const mask = target.heldHeaders && new KeyMask(target.heldHeaders);
  const passHeaders = (raw: RawHeaders): RawHeaders => endToEnd(mask ? raw.map(mask.inText) : raw);

  function refuse(status: number, headers: RawHeaders, chunks: Buffer[], outcome: Outcome, failure?: string): void {
    if (!socket.writable) return;
    const recording = new Recording(context.journal, describeOpening(request, target, 'http'));
    recording.startResponse(status, toHeaderMap(headers));
    recording.addResponse(Buffer.concat(chunks));
    recording.finish(outcome, failure);
    sendAndClose(socket, status, headers, chunks);
  }

  function unreachable(error: unknown): void {
    const why = whyUnreachable(target, error);
    const { status, headers, chunks } = errorAnswer(target.rest, 502, why);
    refuse(status, Object.entries(headers).flat(), chunks, 'unreachable', why);
  }

  let upstream: WebSocket;
  try {
    upstream = connect(request, target);
  } catch (error) {
    return unreachable(error);
  }
  const abandon = (): void => {
    socket.destroy();
    upstream.terminate();
  };
  socket.on('end', abandon).on('close', abandon);
  upstream.on('error', unreachable);
  // These come before the bridge's listeners, which get the same buffers.
  if (mask)
    upstream.on('message', (frame: Buffer) => mask.overwrite(frame)).on('close', (_, reason) => mask.overwrite(reason));
  upstream.on('unexpected-response', (_, response) => {
    const body = new Capture();
    response.on('data', (chunk: Buffer) => body.add(chunk)).on('error', abandon);
    response.on('end', () =>
      refuse(
        response.statusCode ?? 502,
        passHeaders(response.rawHeaders),
        [mask?.overwrite(body.bytes()) ?? body.bytes()],
        'complete',
      ),
    );
  });
  upstream.on('upgrade', ({ rawHeaders }) => {
    const headers = withoutHandshake(passHeaders(rawHeaders));
    upstream.on('open', () => {
      accept(upgrade, headers, upstream.protocol, (client) => {
        socket.off('end', abandon).off('close', abandon);
        upstream.off('error', unreachable);
        const opening = { ...describeOpening(request, target, 'websocket'), connection: randomUUID() };
        bridge(context, { client, upstream }, opening, toHeaderMap(headers.flat()));
      });
    });
  });
}

function connect(request: IncomingMessage, target: Target): WebSocket {
  const proxy = outboundProxyFor(target.origin);
  const protocols = request.headers['sec-websocket-protocol']?.split(',').map((name) => name.trim());
  return new WebSocket(target.origin + target.path, protocols, {
    ...SOCKET_OPTIONS,
    headers: toHeaderMap(withoutHandshake(upstreamHeaders(request, target)).flat()),
    perMessageDeflate: request.headers['sec-websocket-extensions']?.includes('permessage-deflate') ?? false,
    agent: proxy ? new HttpsProxyAgent(proxy) : undefined,
  });
}

function accept(
  { request, socket, head }: UpgradeRequest,
  headers: [string, string][],
  protocol: string,
  accepted: (client: WebSocket) => void,
): void {
  new WebSocketServer({
    ...SOCKET_OPTIONS,
    noServer: true,
    clientTracking: false,
    handleProtocols: () => protocol || false,
  })
    .on('headers', (lines) => lines.push(...headers.map(([name, value]) => `${name}: ${value}`)))
    .handleUpgrade(request, socket, head, accepted);
}

/** Each of the two sockets has a handshake of its own. */
function withoutHandshake(raw: RawHeaders): [string, string][] {
  return headerPairs(raw).filter(([name]) => !/^sec-websocket-/i.test(name));
}
