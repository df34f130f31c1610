import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import http2 from 'node:http2';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import tls from 'node:tls';
import { API_HOSTS, REGIONAL_HOST } from '../../catalog/vendors/api-hosts.ts';
import { errorAnswer, send, sendAndClose, type Answer } from '../answers.ts';
import { describeFailure } from '../failures.ts';
import { outboundProxyFor } from '../outbound-proxy.ts';
import { forwardedBaseUrl } from '../route.ts';
import { createAuthority } from './authority.ts';
import { forwardedUpstream, namedOrigins } from './origins.ts';
import { passOn, passOnUpgrade, type Hop, type Request } from './pass-on.ts';
import { toSocketAddress, dial, proxyLogin, splice } from './tunnel.ts';

export interface ForwardOptions {
  launchId: string;
  /** The recording proxy. It is asked for each call, since a server that died may have been replaced. */
  proxyUrl(): string;
  upstreams: Record<string, string>;
  /** The user's own, which names their outbound proxy. */
  env: Record<string, string | undefined>;
  /** A flag such as `--budget`. With one, a host that is plainly a model API's, but that the authority does not cover, is refused. */
  guardedBy?: string;
}

export interface ForwardProxy {
  /** With the password that only the launch has. */
  url: string;
  /** The authority's certificate, for the launch to trust. */
  certificate: string;
  /** Hosts that were reached unopened. */
  tunnelled: Set<string>;
  /** Hosts whose client did not finish the handshake, as one does that distrusts the authority. */
  distrusted: Set<string>;
  close(): void;
}

const NO_DEADLINES = { requestTimeout: 0, keepAliveTimeout: 0, maxHeaderSize: 256 * 1024 };
const ESTABLISHED = 'HTTP/1.1 200 Connection established\r\n\r\n';
const NEEDS_LOGIN = errorAnswer('', 407, 'this port belongs to one `harnesscope run --forward`.');
NEEDS_LOGIN.headers['proxy-authenticate'] = 'Basic realm="harnesscope"';
const NO_HOST = errorAnswer('', 400, 'this is a forward proxy, and the request names no host.');

function refuse(socket: Duplex, { status, headers, chunks }: Answer): void {
  sendAndClose(socket, status, Object.entries(headers).flat(), chunks);
}

/**
 * The CONNECT proxy of one launch. It opens connections to model APIs and hands their requests to the recording proxy,
 * so that hooks and the journal see them as they see any call. Every other connection is tunnelled.
 */
export async function startForwardProxy(options: ForwardOptions): Promise<ForwardProxy> {
  const { launchId, upstreams, env } = options;
  const named = namedOrigins(upstreams).filter(({ protocol }) => protocol === 'https:');
  const authority = await createAuthority([...API_HOSTS, ...named.map((origin) => toSocketAddress(origin).host)]);
  const password = randomBytes(24).toString('hex');
  const login = Buffer.from(`Basic ${btoa(`harnesscope:${password}`)}`);
  const [tunnelled, distrusted] = [new Set<string>(), new Set<string>()];
  const openers = new Map<string, Promise<tls.Server | http.Server>>();
  const sockets = new Set<Duplex>();

  const isOpened = ({ origin }: URL): boolean => forwardedUpstream(origin, upstreams) !== undefined;

  function isLaunch({ headers }: IncomingMessage): boolean {
    const given = Buffer.from(headers['proxy-authorization'] ?? '');
    return given.length === login.length && timingSafeEqual(given, login);
  }

  function toRecorder({ origin }: URL, request: Request, path = request.url): Hop {
    const forwarded = { origin, isHttp2: request.httpVersionMajor === 2 };
    const server = new URL(forwardedBaseUrl(options.proxyUrl(), launchId, forwarded));
    return { server, path: server.pathname + path, headers: ['Host', server.host] };
  }

  /** For a request that names its whole URL, as plain HTTP does through a proxy. */
  function routePlain(request: IncomingMessage): Hop | Answer {
    if (!isLaunch(request)) return NEEDS_LOGIN;
    const [, origin = '', path = ''] = /^(https?:\/\/[^/?]+)(.*)$/is.exec(request.url ?? '') ?? [];
    if (!URL.canParse(origin)) return NO_HOST;
    const target = new URL(origin);
    if (isOpened(target)) return toRecorder(target, request, path);
    const proxy = outboundProxyFor(target.origin, env);
    const headers = ['Host', request.headers.host ?? target.host];
    if (!proxy) return { server: target, path: path || '/', headers };
    return { server: new URL(proxy), path: origin + path, headers: [...headers, ...proxyLogin(new URL(proxy))] };
  }

  async function createOpener(target: URL): Promise<tls.Server | http.Server> {
    const http1 = http.createServer(NO_DEADLINES, (request, response) =>
      passOn(request, response, toRecorder(target, request)),
    );
    http1.on('upgrade', (request, socket, head) => {
      void passOnUpgrade({ request, socket, head }, toRecorder(target, request));
    });
    if (target.protocol === 'http:') return http1;
    const multiplexed = http2.createServer({ maxSessionMemory: 1000 }, (request, response) =>
      passOn(request, response, toRecorder(target, request)),
    );
    const identity = await authority.issue(toSocketAddress(target).host);
    return tls
      .createServer({ ...identity, ALPNProtocols: ['h2', 'http/1.1'] }, (socket) => {
        distrusted.delete(target.host);
        (socket.alpnProtocol === 'h2' ? multiplexed : http1).emit('connection', socket);
      })
      .on('tlsClientError', () => distrusted.add(target.host));
  }

  async function connect(authorityForm: string, socket: Duplex): Promise<void> {
    const secure = new URL(`https://${authorityForm}`);
    // Some clients tunnel plain HTTP too.
    const target = [secure, new URL(`http://${authorityForm}`)].find(isOpened);
    if (target) {
      if (!openers.has(target.origin)) openers.set(target.origin, createOpener(target));
      const opener = await openers.get(target.origin);
      socket.write(ESTABLISHED);
      return void opener?.emit('connection', socket);
    }
    if (options.guardedBy && REGIONAL_HOST.test(secure.host)) {
      const why = `${options.guardedBy} cannot hold for a region that is not known. Add --upstream region=${secure.origin}.`;
      return refuse(socket, errorAnswer('', 403, why));
    }
    tunnelled.add(secure.host);
    const onward = await dial(secure, outboundProxyFor(secure.origin, env));
    socket.write(ESTABLISHED);
    splice(socket, onward);
  }

  const server = http.createServer(NO_DEADLINES, (request, response) => {
    const hop = routePlain(request);
    if ('status' in hop) send(response, hop);
    else passOn(request, response, hop);
  });
  server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  server.on('upgrade', (request, socket, head) => {
    const hop = routePlain(request);
    socket.on('error', () => socket.destroy());
    if ('status' in hop) refuse(socket, hop);
    else void passOnUpgrade({ request, socket, head }, hop);
  });
  server.on('connect', (request, socket, head) => {
    socket.on('error', () => socket.destroy()).unshift(head);
    if (!isLaunch(request)) return refuse(socket, NEEDS_LOGIN);
    connect(request.url ?? '', socket).catch((error: unknown) =>
      refuse(socket, errorAnswer('', 502, `cannot reach ${request.url}: ${describeFailure(error)}.`)),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://harnesscope:${password}@127.0.0.1:${(server.address() as AddressInfo).port}`,
    certificate: authority.certificate,
    tunnelled,
    distrusted,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
