import type { HeaderMap } from '../schemas/exchange.ts';

/** Names and values in turn, as they were on the wire: in their order and case, and repeated where they were. */
export type RawHeaders = string[];

/** These belong to one connection. Node answers `expect` itself, and `host` is set for the upstream. */
const HOP_BY_HOP = new Set([
  'connection',
  'expect',
  'host',
  'keep-alive',
  'proxy-authenticate',
  'proxy-authorization',
  'proxy-connection',
  'te',
  'trailer',
  'transfer-encoding',
  'upgrade',
]);

export function headerPairs(raw: RawHeaders): [name: string, value: string][] {
  const pairs: [string, string][] = [];
  for (let at = 0; at < raw.length; at += 2) pairs.push([raw[at] ?? '', raw[at + 1] ?? '']);
  return pairs;
}

/** The headers that pass through a proxy. */
export function endToEnd(raw: RawHeaders): RawHeaders {
  let dropped = HOP_BY_HOP;
  for (let at = 0; at < raw.length; at += 2) {
    const value = raw[at]?.toLowerCase() === 'connection' && raw[at + 1]?.toLowerCase();
    if (value && !dropped.has(value)) dropped = new Set([...dropped, ...value.split(',').map((name) => name.trim())]);
  }
  const passed: RawHeaders = [];
  for (let at = 0; at < raw.length; at += 2) {
    const name = raw[at] ?? '';
    if (!dropped.has(name.toLowerCase())) passed.push(name, raw[at + 1] ?? '');
  }
  return passed;
}

export function toHeaderMap(raw: RawHeaders): HeaderMap {
  const headers = new Map<string, string>();
  for (let at = 0; at < raw.length; at += 2) {
    const name = raw[at]?.toLowerCase() ?? '';
    const value = raw[at + 1] ?? '';
    headers.set(name, headers.has(name) ? `${headers.get(name)}, ${value}` : value);
  }
  return Object.fromEntries(headers);
}
