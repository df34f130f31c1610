import type { IncomingMessage } from 'node:http';
import { identifyToken } from '../catalog/access-tokens.ts';
import type { StoredPerson } from '../schemas/person.ts';
import type { Denial, Hook } from './hooks.ts';
import type { Route } from './route.ts';

export interface AccessRules {
  /** The address that the proxy listens on. */
  host: string;
  /** The owner's token for base URLs. */
  token: string;
  people(): readonly StoredPerson[];
  allowedHosts(): string[];
}

export const NEEDS_TOKEN: Denial = {
  status: 401,
  message: 'the base URL needs your proxy token, or the one that `harnesscope serve` prints: /t/TOKEN/UPSTREAM.',
};

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

/** Whose token it is. Undefined for none, and for a wrong one. */
export function identifyCaller(token: string | undefined, rules: AccessRules): string | undefined {
  return token === undefined ? undefined : identifyToken(token, 'proxy', rules.token, rules.people());
}

/** Keeps out web pages, which can reach loopback, and beyond loopback anyone without a token. */
export function createAccessHook(rules: AccessRules): Hook {
  return { onRequest: (request, route) => checkAccess(request, route, rules) };
}

function checkAccess(request: IncomingMessage, { token, forwarded }: Route, rules: AccessRules): Denial | undefined {
  const { host = '', origin } = request.headers;
  const hostname = parseHostname(host);
  const isLocal = isLoopback(hostname);
  const ownNames = isLocal ? [] : [rules.host.toLowerCase(), request.socket.localAddress?.replace(/^::ffff:/, '')];
  const isAllowed = (name: string): boolean => rules.allowedHosts().includes(name);
  if (!isLocal && !ownNames.includes(hostname.replace(/^\[|\]$/g, '')) && !isAllowed(hostname)) {
    return { status: 403, message: `the host "${hostname}" is not allowed; add it to allowedHosts in the config.` };
  }
  // Some WebSocket libraries name the server itself as their origin.
  const originHost = origin?.replace(/^[\w+.-]+:\/\//, '');
  const server = forwarded ? new URL(forwarded.origin).host : host;
  if (originHost !== undefined && originHost !== server && !isAllowed(parseHostname(originHost))) {
    return {
      status: 403,
      message: `the origin "${origin}" is not allowed; add its host to allowedHosts in the config.`,
    };
  }
  const site = request.headers['sec-fetch-site'];
  if (origin === undefined && (site === 'cross-site' || site === 'same-site')) {
    return { status: 403, message: 'a web page may not use the proxy.' };
  }
  if (token !== undefined) {
    if (identifyCaller(token, rules) !== undefined) return undefined;
    return {
      status: 401,
      message: "the token in the base URL is wrong, or has been renewed or removed by the server's owner.",
    };
  }
  // A reverse proxy on this machine makes every caller look local, and a member would pass for the owner.
  const isRelayed = !isLocal || 'x-forwarded-for' in request.headers || 'forwarded' in request.headers;
  return isLoopback(rules.host) && !(isRelayed && rules.people().length > 0) ? undefined : NEEDS_TOKEN;
}

function parseHostname(host: string): string {
  return host.toLowerCase().replace(/:\d*$/, '');
}
