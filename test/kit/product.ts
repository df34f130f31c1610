import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { copyEmptyStore } from './empty-store.ts';

/** The built command; `npm run build:server` makes it. */
export const BIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
export const TOKEN = 'test-token-0123456789abcdef';

export interface ProductOptions {
  /** The URL of the upstream named `mock`. */
  upstream?: string;
  /** Written to the data folder's `config.yaml`. */
  config?: object;
  dataDir?: string;
  args?: string[];
  env?: Record<string, string>;
  /** A command that runs the rest of its arguments, such as a shell that sets a limit first. */
  wrapper?: string[];
}

const scratchFolders: string[] = [];

/** A new folder, which `removeScratch` deletes. */
export function scratch() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'harnesscope-test-'));
  scratchFolders.push(folder);
  return folder;
}

export function removeScratch() {
  for (const folder of scratchFolders.splice(0)) fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

const PAUSE_MS = { shortest: 25, longest: 300 };

/** Waits for `probe` to give something truthy without throwing. It asks ever less often, since a probe may be costly. */
export async function until<Value>(
  what: string,
  probe: () => Value | Promise<Value>,
  seconds = 90,
  longestPauseMs = PAUSE_MS.longest,
) {
  let cause: unknown;
  const start = Date.now();
  const pause = () => sleep(Math.min(PAUSE_MS.shortest + (Date.now() - start) / 6, longestPauseMs));
  for (; Date.now() < start + seconds * 1000; await pause()) {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`waited ${seconds} s for ${what}`, { cause });
}

export function childrenOf(pid: number) {
  return spawnSync('pgrep', ['-P', String(pid)], { encoding: 'utf8' })
    .stdout.split('\n')
    .filter(Boolean)
    .map(Number);
}

/** A process that has ended but was not yet reaped counts as ended. */
export function isRunning(pid: number) {
  return /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout);
}

/** Runs the built command with an empty home and none of this process's settings. */
export function startCommand(args: string[], { env, wrapper = [] }: Pick<ProductOptions, 'env' | 'wrapper'> = {}) {
  const [command = '', ...words] = [...wrapper, process.execPath, BIN, ...args];
  const home = scratch();
  const child = spawn(command, words, {
    cwd: home,
    env: { PATH: process.env.PATH, HOME: home, HARNESSCOPE_SYSTEM_ROOT: home, HARNESSCOPE_TOKEN: TOKEN, ...env },
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const ended = once(child, 'close').then(([code]) => ({ code: code as number | null, ...output }));
  return { child, output, ended };
}

export type Product = Awaited<ReturnType<typeof startProduct>>;

/** Starts `serve` on free ports. Call `stop` at the end, and `removeScratch` after the last product. */
export async function startProduct(options: ProductOptions = {}) {
  const { upstream, config, dataDir = path.join(scratch(), 'data'), args = [] } = options;
  fs.mkdirSync(dataDir, { recursive: true });
  if (!args.includes('--clickhouse')) copyEmptyStore(dataDir);
  const configFile = path.join(dataDir, 'config.yaml');
  if (config) fs.writeFileSync(configFile, JSON.stringify(config));
  const flags = [
    '--data',
    dataDir,
    '--port',
    '0',
    '--ui-port',
    '0',
    ...(upstream ? ['--upstream', `mock=${upstream}`] : []),
  ];
  const { child, output, ended } = startCommand(['serve', ...flags, ...args], options);

  const printed = () => /^Proxy +(\S+)$.*^Dashboard +(\S+)\/\?token=(\S+)\n/ms.exec(output.stdout);
  await Promise.race([ended, new Promise((resolve) => child.stdout.on('data', () => printed() && resolve(true)))]);
  const [, proxyUrl, dashboardUrl, token] = printed() ?? [];
  if (!proxyUrl || !dashboardUrl || !token) throw new Error(`serve did not start: ${(await ended).stderr}`);

  const api = (route: string, init: RequestInit = {}) =>
    fetch(dashboardUrl + route, { ...init, headers: { authorization: `Bearer ${token}`, ...init.headers } });
  async function json<Body>(route: string, init?: RequestInit) {
    const response = await api(route, init);
    if (!response.ok) throw new Error(`${route} answered ${response.status}: ${await response.text()}`);
    return (await response.json()) as Body;
  }
  const health = () => json<{ pending: number; dropped: number }>('/api/health');

  return {
    pid: child.pid ?? 0,
    dataDir,
    configFile,
    proxyUrl,
    dashboardUrl,
    token,
    output,
    api,
    json,
    health,
    /** Where to send a call for the upstream `mock`. */
    url: (label: string, rest = '/v1/messages') => `${proxyUrl}/r/${label}/mock${rest}`,
    /** Runs another command on the same data folder. */
    cli: (...words: string[]) => startCommand(words, { env: { ...options.env, HARNESSCOPE_DATA: dataDir } }).ended,
    /** Asks at short intervals throughout, since the benchmarks time it. */
    settled: () =>
      until('every call to be stored', async () => (await health()).pending === 0, undefined, PAUSE_MS.shortest),
    async callIds(label: string) {
      const { runs } = await json<{ runs: { id: string }[] }>(`/api/runs?label=${encodeURIComponent(label)}`);
      const details = await Promise.all(runs.map(({ id }) => json<{ calls: { id: string }[] }>(`/api/runs/${id}`)));
      return details.flatMap(({ calls }) => calls.map(({ id }) => id));
    },
    /** Signals the proxy's process alone, and resolves once the collector has ended too. */
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return ended;
    },
  };
}
