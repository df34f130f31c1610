import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { deriveProxyToken } from '../../catalog/access-tokens.ts';
import { urlWithoutCredentials } from '../../catalog/credentials.ts';
import { BUILT_IN_UPSTREAMS } from '../../catalog/vendors/index.ts';
import { isLoopback } from '../../proxy/access.ts';
import { openBudgetGate } from '../../proxy/budgets/index.ts';
import { Directory } from '../../proxy/directory.ts';
import { readHeldKeys } from '../../proxy/held-keys.ts';
import { JournalWriter } from '../../proxy/journal/writer.ts';
import { createProxy } from '../../proxy/server.ts';
import { keepsContent, upstreamUrls, type Config } from '../../schemas/config.ts';
import type { ServerInfo } from '../../schemas/control.ts';
import { UserError } from '../../schemas/user-error.ts';
import { modelPriceSchema } from '../../schemas/budget.ts';
import { watchConfig } from '../config-file.ts';
import { writePrice } from '../config-price.ts';
import { DEFAULT_PORTS, type Settings } from '../flags.ts';
import { warn } from './banner.ts';
import { entryPoint, type ServerMode } from './children.ts';
import { connectControl, serveControl } from './control.ts';
import { DashboardPort } from './dashboard-port.ts';
import { apiToken, readPeopleCopy } from './data-folder.ts';
import { createLaunchMethods } from './launches.ts';
import { listen } from './listen.ts';
import { waitForLock, type Lock } from './lock.ts';
import { openRemoteLaunches } from './remote-launches.ts';
import { RestSchedule } from './rest.ts';
import { Supervisor } from './supervisor.ts';
import { addTls, readTlsFiles } from './tls.ts';

/** A stop takes under 15 s: calls in flight get the first part of that, and the collector the rest. */
const STOP_MS = { calls: 5_000, total: 13_500 };

/** How long the start waits for the collector. Until then a mistake in its settings stops the server too. */
const COLLECTOR_WAIT_MS: Record<ServerMode, number> = { foreground: Infinity, detached: 10_000, replacement: 0 };
/** A replacement opens its port only after this, so that no launch's call arrives before it has registered again. */
const REJOIN_MS = 250;

export interface RunningServer {
  /** Resolves once both ports serve or, in a detached server, once the collector has had its time to start. */
  started: Promise<void>;
  describe(): ServerInfo;
  /** No command is attached and no call is in flight. */
  isIdle(): boolean;
  stop(): Promise<void>;
}

/** Starts the proxy in this process and the collector in a child. A detached server may move to free ports. */
export async function startServer(settings: Settings, mode: ServerMode): Promise<RunningServer> {
  const detached = mode !== 'foreground';
  const { dataDir, host, clickhouseUrl } = settings;
  const tlsOptions = settings.tls && readTlsFiles(settings.tls);
  const isTls = tlsOptions !== undefined;
  let heldKeys = readHeldKeys(settings.config, process.env);
  const lock = await lockServer(dataDir);
  const token = apiToken(dataDir);
  let config = settings.config;
  let people = readPeopleCopy(dataDir);

  const gate = openBudgetGate({ dataDir, config: () => config });
  // The flags of a detached server are those of its first launch, and are not meant for the others.
  const listUpstreams = (): Record<string, string> => ({
    ...BUILT_IN_UPSTREAMS,
    ...upstreamUrls(config),
    ...(!detached && settings.upstreams),
  });
  let upstreams = listUpstreams();
  const directory = new Directory(() => upstreams, {
    heldKey: (name) => heldKeys.get(name),
    keepsContent: (label) => keepsContent(config, label),
  });
  const access = {
    host,
    token: deriveProxyToken(token),
    people: () => people,
    allowedHosts: () => config.allowedHosts,
  };
  const journal = new JournalWriter(dataDir, warn);
  const proxy = createProxy({ journal, gate, directory, access });
  const collector = new Supervisor(entryPoint('collector-main'));
  const rest = new RestSchedule(collector, () => config);
  const dashboard = new DashboardPort(dataDir, collector, rest.noteActivity);
  journal.onActivity = rest.noteActivity;
  if (tlsOptions) for (const { server } of [proxy, dashboard]) addTls(server, tlsOptions);
  const uiPort = settings.uiPort ?? DEFAULT_PORTS.uiPort;
  const dashboardUrl = await listen(dashboard.server, host, uiPort, detached && !settings.uiPort, '--ui-port');

  async function openPort(): Promise<string> {
    if (mode === 'replacement') await sleep(REJOIN_MS);
    return listen(proxy.server, host, settings.port ?? DEFAULT_PORTS.port, detached && !settings.port);
  }
  const opening = openPort();
  opening.catch(() => undefined);

  const attached = new Set<Socket>();
  const launchMethods = createLaunchMethods(directory, gate);
  const remoteLaunchMethods = openRemoteLaunches(dataDir, directory, gate);
  const closeControl = await serveControl(dataDir, (caller) => ({
    ...gate.methods,
    ...launchMethods(caller),
    ...remoteLaunchMethods,
    'people.set'(changed) {
      people = changed;
      proxy.peopleChanged();
    },
    async describeProxy() {
      const { proxyUrl, upstreams, heldKeys } = describe(await opening);
      const shown = Object.entries(upstreams).map(([name, url]) => [
        name,
        urlWithoutCredentials(url).replace(/\/$/, ''),
      ]);
      return { url: config.proxyUrl, port: readPort(proxyUrl), isTls, upstreams: Object.fromEntries(shown), heldKeys };
    },
    'prices.set'(params) {
      const { model, price } = modelPriceSchema.parse(params);
      writePrice(settings.configFile, model, price);
    },
    pid: () => process.pid,
    lastDrop: () => journal.lastDrop,
    async attach() {
      attached.add(caller.once('close', () => attached.delete(caller)));
      return describe(await opening);
    },
    waitForCollector: () => collector.waitUntilServing().then(() => dashboardUrl),
  }));
  const origin = await opening.catch((error: unknown) => {
    closeControl();
    dashboard.close();
    throw error;
  });

  function describe(origin: string): ServerInfo {
    const proxyUrl = isLoopback(host) && heldKeys.size === 0 ? origin : `${origin}/t/${access.token}`;
    const held = [...heldKeys].filter(([name, { url }]) => upstreams[name] === url).map(([name]) => name);
    const keyVariables = [...heldKeys.values()].flatMap(({ variables }) => variables);
    const info = {
      pid: process.pid,
      proxyUrl,
      dashboardUrl,
      token,
      detached,
      configFile: settings.configFile.required ? settings.configFile.path : undefined,
      upstreams,
      heldKeys: held,
      keyVariables,
      isTls,
    };
    const port = readPort(origin);
    return detached ? { ...info, settings: { ...settings, config, port } satisfies Settings } : info;
  }

  const started = collector.start(
    { dataDir, clickhouseUrl, config, token, proxyUrl: describe(origin).proxyUrl, host, dashboardUrl },
    COLLECTOR_WAIT_MS[mode],
  );
  rest.start(dashboard);

  function configChanged(next: Config): void {
    heldKeys = readHeldKeys(next, process.env);
    config = next;
    upstreams = listUpstreams();
    gate.configChanged();
    collector.setConfig(next);
    rest.noteActivity();
    warn(`reloaded ${settings.configFile.path}.`);
  }
  const unwatch = watchConfig(settings.configFile, configChanged, (why) => warn(`kept the old config: ${why}`));

  async function stop(): Promise<void> {
    const deadline = Date.now() + STOP_MS.total;
    unwatch();
    rest.stop();
    closeControl();
    await proxy.close(STOP_MS.calls);
    dashboard.close();
    await Promise.all([journal.flush(), collector.stop(deadline - Date.now())]);
    journal.destroyUnusedKey();
    gate.close();
    lock.release();
  }
  let stopped: Promise<void> | undefined;
  return {
    started,
    describe: () => describe(origin),
    isIdle: () => attached.size === 0 && proxy.callsInFlight() === 0,
    stop: () => (stopped ??= stop()),
  };
}

const readPort = (url: string): number => Number(new URL(url).port || 80);

/** Waits for a lock holder that has no control socket, since that one is still starting or already stopping. */
function lockServer(dataDir: string): Promise<Lock> {
  return waitForLock(dataDir, 'server', 16, async () => {
    const rival = await connectControl(dataDir);
    const pid = await rival?.control('pid').catch(() => undefined);
    rival?.close();
    if (pid === undefined) return;
    throw new UserError(
      `the data folder ${dataDir} is in use by the harnesscope server with pid ${pid}; stop it, or choose another with --data.`,
    );
  });
}
