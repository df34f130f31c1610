import { EventEmitter } from 'node:events';
import type { Server } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import { identifyToken } from '../catalog/access-tokens.ts';
import type { Config } from '../schemas/config.ts';
import type { Control, Handover } from '../schemas/control.ts';
import { isDiskFull } from '../schemas/user-error.ts';
import { ANALYSIS_VERSION } from './analysis/version.ts';
import { createApi } from './api/api.ts';
import { createSite } from './api/site.ts';
import { currentPrices } from './current-prices.ts';
import { rebuildIfDamaged, startHousekeeping } from './housekeeping.ts';
import { startAlerts } from './outputs/alerts/index.ts';
import { startSharingBudgets } from './outputs/shared-budgets.ts';
import { startStatusFile } from './outputs/status/index.ts';
import { People } from './people.ts';
import { CrashGuard } from './pipeline/crash-guard.ts';
import type { Saved } from './pipeline/derived-batch.ts';
import { Pipeline } from './pipeline/pipeline.ts';
import { lazyStandIns } from './pipeline/stand-in-key.ts';
import type { Output, ServiceEvents, Services } from './services.ts';
import { openJournal } from './sources/journal/index.ts';
import { countDamaged } from './store/embedded/damaged-folder.ts';
import { listPlaces } from './sources/transcripts/find.ts';
import { TranscriptSource } from './sources/transcripts/index.ts';
import { openStore, type StoreLocation } from './store/store.ts';

export interface CollectorOptions extends StoreLocation {
  config: Config;
  /** Where to look for transcripts, in place of the user's home folder and the harnesses' variables. */
  home?: string;
  /** Runs an import of transcripts, for which the process may use more memory than it otherwise would. */
  inBulk?(work: () => Promise<void>): Promise<void>;
  /** Absent when a command opens the collector. Then nothing listens, and no alerts or retention run. */
  server?: {
    /** Its requests are answered once the collector is open. The caller makes it listen, and closes it. */
    site: Server;
    host: string;
    token: string;
    proxyUrl: string;
    dashboardUrl: string;
    control: Control;
    handover?: Handover;
  };
}

export interface Collector {
  services: Services;
  /** The routes, with no access control. */
  api: Hono;
  /**
   * What the next collector must take over, if this one has been idle for `quietMs` and may end. Otherwise undefined.
   */
  prepareRest(quietMs: number): Promise<Handover | undefined>;
  setConfig(config: Config): void;
  close(): Promise<void>;
}

// OpenTelemetry is slow to load, and only a server uses it.
const startTelemetry = async (services: Services): Promise<Output> =>
  (await import('./outputs/telemetry/index.ts')).startTelemetry(services);

const OUTPUTS = [startAlerts, startStatusFile, startTelemetry, startSharingBudgets];
/** The time allowed for storing the journal at a stop, out of the 15 s in which a server must end. */
const DRAIN_MS = 8000;

/** What a command needs done before it reads. It still runs on a full disk, since it may be the one that frees space. */
async function bringUpToDate(services: Services): Promise<void> {
  try {
    await rebuildIfDamaged(services);
    await services.pipeline.mergeOverlaps();
    await services.pipeline.caughtUp();
  } catch (error) {
    if (!isDiskFull(error)) throw error;
    console.error('harnesscope: the disk is full, so the newest calls are not stored yet.');
  }
}

/** Opens the store, follows the journal, and serves the API. The caller holds the data folder's lock. */
export async function openCollector({ server, ...options }: CollectorOptions): Promise<Collector> {
  const { dataDir } = options;
  const store = await openStore(options);
  if ((await store.current()).analysisVersion === 0) await store.makeCurrent(1, ANALYSIS_VERSION);

  const config = (): Config => options.config;
  const prices = currentPrices(dataDir, config);
  const events = new EventEmitter<ServiceEvents>().setMaxListeners(0);
  const outputs: Output[] = [];
  const saved = ({ runIds, liveSteps }: Saved): void => {
    events.emit('live', { type: 'runs', runIds });
    if (liveSteps.length > 0) for (const output of outputs) output.stored(liveSteps);
  };
  const reanalysed = (): void => {
    events.emit('reanalysed');
    events.emit('live', { type: 'runs', runIds: [] });
  };
  const [journal, guard] = [openJournal(dataDir), new CrashGuard(dataDir)];
  const pipeline = new Pipeline({
    standIns: lazyStandIns(dataDir),
    store,
    journal,
    guard,
    config,
    prices,
    saved,
    reanalysed,
  });
  const health: Services['health'] = () => ({
    pending: pipeline.pending(),
    dropped: journal.dropped(),
    damaged: countDamaged(dataDir),
  });
  const transcripts = new TranscriptSource({
    dataDir,
    places: listPlaces(options.home),
    sink: pipeline,
    inBulk: options.inBulk,
    isFollowConfigured: () => config().followTranscripts,
    onIdle: () => events.emit('live', { type: 'runs', runIds: [] }),
  });
  const people = new People({ dataDir, store, control: server?.control, changed: () => events.emit('people') });
  await people.refresh();
  const services: Services = { dataDir, people, store, pipeline, transcripts, events, config, prices, health };
  if (server)
    services.server = { control: server.control, proxyUrl: server.proxyUrl, dashboardUrl: server.dashboardUrl };
  const api = createApi(services);
  const prometheus = server && (await import('./outputs/telemetry/prometheus.ts')).sharedPrometheus(services);
  prometheus?.continueFrom(server?.handover?.metrics ?? '');
  let changedAt = -Infinity;
  events.on('live', () => (changedAt = performance.now()));

  if (server)
    outputs.push(...(await Promise.all(OUTPUTS.map((start) => start(services)))).filter((output) => !!output));
  if (server) pipeline.followJournal();
  if (server) transcripts.applyFollowSetting();
  const housekeeping = server && startHousekeeping(services);
  if (server) {
    const allowedHosts = (): string[] => [server.host, ...config().allowedHosts];
    const identify = (token: string): string | undefined => identifyToken(token, 'api', server.token, people.all);
    const answer = getRequestListener(createSite({ api, identify, allowedHosts }).fetch);
    server.site.on('request', (request, response) => void answer(request, response));
  } else await bringUpToDate(services);

  return {
    services,
    api,
    async prepareRest(quietMs) {
      // A database that others write to can change at any time.
      if (store.database.engine.shared || performance.now() - changedAt < quietMs) return undefined;
      if (pipeline.pending() > 0 || [pipeline, transcripts, housekeeping, ...outputs].some((part) => part?.isBusy()))
        return undefined;
      return { metrics: (await prometheus?.scrape()) ?? '', transcriptsReadAt: transcripts.followedUntil() };
    },
    setConfig(changed) {
      options.config = changed;
      events.emit('config', changed);
      events.emit('live', { type: 'runs', runIds: [] });
      if (server) transcripts.applyFollowSetting();
    },
    async close() {
      await transcripts.close();
      await Promise.all([housekeeping?.stop(), pipeline.close(DRAIN_MS)]);
      await Promise.all(outputs.map((output) => output.close()));
      journal.close();
      guard.close();
      await store.close();
    },
  };
}
