import { unescape } from 'node:querystring';
import { LRUCache } from 'lru-cache';
import { urlWithoutCredentials } from '../catalog/credentials.ts';
import { merge } from '../catalog/merge.ts';
import { BUILT_IN_UPSTREAMS } from '../catalog/vendors/index.ts';
import type { LaunchRoute } from '../schemas/control.ts';
import type { HeaderMap } from '../schemas/exchange.ts';
import { OWNER } from '../schemas/person.ts';
import type { Playback } from '../schemas/playback.ts';
import { NEEDS_TOKEN } from './access.ts';
import { forwardedUpstream } from './forward/origins.ts';
import { takesHeldKey, type HeldKey } from './held-keys.ts';
import type { Denial } from './hooks.ts';
import type { Route } from './route.ts';

/** Where one request goes, and whose it is. */
export interface Target {
  label: string;
  /** Unset for the owner. */
  person?: string;
  content?: 'none';
  launchId?: string;
  /** Set when `origin` is a launcher's player, and not the upstream. */
  playback?: Playback;
  /** The upstream's URL, with no user, password or closing slash. */
  upstream: string;
  origin: string;
  /** What the client asked for under the upstream. */
  rest: string;
  /** The upstream's own path, followed by `rest`. */
  path: string;
  /** From a user and password in the upstream's URL. */
  authorization?: string;
  /** They replace the caller's credentials. */
  heldHeaders?: HeaderMap;
  /** The client spoke HTTP/2, and may have signed `:authority`, so the upstream is offered it too. */
  isHttp2?: boolean;
}

/**
 * SDKs disagree on whether a base URL ends in `/v1`: Vercel's expects Anthropic's to, and some expect OpenAI's not to.
 * `run` sets the form that the official SDKs take, so this corrects the paths that the others then send.
 */
function correctVersion({ upstreamName, rest }: Route): string {
  if (upstreamName === 'anthropic' && /^\/(messages|models|files|skills)([/?]|$)/.test(rest)) return `/v1${rest}`;
  return upstreamName === 'openai' ? rest.replace(/^\/v1(?=\/v1\/)/, '') : rest;
}

const addresses = new LRUCache<string, { origin: string; base: string; authorization?: string }>({
  max: 100,
  memoMethod(address) {
    const { origin, pathname, username, password } = new URL(address);
    const login = Buffer.from(`${unescape(username)}:${unescape(password)}`).toString('base64');
    return {
      origin,
      base: pathname.replace(/\/$/, ''),
      authorization: username || password ? `Basic ${login}` : undefined,
    };
  },
});

function builtInName(origin: string): string {
  return Object.keys(BUILT_IN_UPSTREAMS).find((name) => BUILT_IN_UPSTREAMS[name] === origin) ?? '';
}

/** The call is recorded under the upstream that it was meant for, which gives it its prices and cache rules. */
function toPlayer(target: Target, { playback, url }: NonNullable<LaunchRoute['player']>): Target {
  const { label, person, content, launchId, upstream, rest } = target;
  const { origin, pathname } = new URL(url);
  return { label, person, content, launchId, upstream, rest, playback, origin, path: pathname + rest };
}

export interface DirectoryRules {
  heldKey(upstreamName: string): HeldKey | undefined;
  keepsContent(label: string): boolean;
}

/** The only places that the proxy reaches: the configured upstreams, those of each launch, and model APIs for `--forward`. */
export class Directory {
  readonly launches = new Map<string, LaunchRoute>();

  /** `configured` gives the upstreams by name, the built-in ones among them. */
  constructor(
    private readonly configured: () => Record<string, string>,
    private readonly rules: DirectoryRules = { heldKey: () => undefined, keepsContent: () => true },
  ) {}

  /** `person` is undefined for a call that came with no token, which is the owner's. */
  find(route: Route, method = 'POST', person?: string): Target | Denial {
    const launch = route.launchId === undefined ? undefined : this.launches.get(route.launchId);
    // Falling back to the usual upstream would send a gateway's key to someone else.
    if (route.launchId !== undefined && (!launch || (launch.person ?? OWNER) !== (person ?? OWNER))) {
      return { status: 404, message: 'this base URL belongs to a `harnesscope run` that has ended.' };
    }
    const upstreams = launch ? merge(this.configured(), launch.upstreams) : this.configured();
    const named = Object.hasOwn(upstreams, route.upstreamName) ? upstreams[route.upstreamName] : undefined;
    const address = route.forwarded && launch?.forwards ? forwardedUpstream(route.forwarded.origin, upstreams) : named;
    if (address === undefined) {
      const known = Object.keys(upstreams).join(', ');
      const message = `no upstream is named "${route.upstreamName}". End the base URL with one of ${known}, or add yours with --upstream NAME=URL.`;
      return { status: 404, message };
    }
    const { origin, base, authorization } = addresses.memo(address);
    const asked = launch ? correctVersion(route) : route.rest;
    const held = this.rules.heldKey(route.forwarded ? builtInName(route.forwarded.origin) : route.upstreamName);
    if (held?.url === address && person === undefined) return NEEDS_TOKEN;
    const heldHeaders = held?.url === address && takesHeldKey(method, asked) ? held.headers : undefined;
    const rest = heldHeaders ? urlWithoutCredentials(asked) : asked;
    const label = (route.label ?? launch?.label ?? '').trim();
    const keepsContent = launch?.content !== 'none' && this.rules.keepsContent(label);
    const path = base + rest;
    const target: Target = {
      label,
      person: person || undefined,
      content: keepsContent ? undefined : 'none',
      heldHeaders,
      launchId: launch?.id,
      upstream: origin + base,
      origin,
      rest,
      path: path.startsWith('/') ? path : `/${path}`,
      authorization,
      isHttp2: route.forwarded?.isHttp2,
    };
    return launch?.player ? toPlayer(target, launch.player) : target;
  }
}
