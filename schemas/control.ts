import { z } from 'zod';
import type { AccountSpend, ActiveBudget, BudgetList, OwnSpend, Seed } from './budget-control.ts';
import type { Budget, ModelPrice } from './budget.ts';
import { contentSchema, upstreamsSchema } from './config.ts';
import type { ProxyInfo } from './launch.ts';
import type { StoredPerson } from './person.ts';
import { playbackSchema } from './playback.ts';

/** What a running server says about itself. */
export interface ServerInfo {
  pid: number;
  /** The start of every base URL. Beyond loopback, or with a held key, it holds the proxy's token. */
  proxyUrl: string;
  dashboardUrl: string;
  token: string;
  /** Started by `harnesscope run`, and stops when nothing needs it any more. */
  detached: boolean;
  /** Of a detached server: the settings to start another with, if this one dies. */
  settings?: object;
  /** The file that its `--config` named. */
  configFile?: string;
  /** Where each name leads for a launch that does not override it. */
  upstreams: Record<string, string>;
  /** The upstreams whose key the proxy holds, and the variables that it takes those keys from. */
  heldKeys: string[];
  keyVariables: string[];
  isTls: boolean;
}

/** State that an idle collector leaves with the proxy before it exits, for the next collector. */
export interface Handover {
  /** Prometheus's counters, for the next collector to go on from. */
  metrics: string;
  /** While transcripts are followed: a file that was written after this time has not been read. */
  transcriptsReadAt?: number;
}

/** How the calls of one `harnesscope run` are routed. */
export const launchRouteSchema = z.object({
  id: z.string().min(1),
  label: z.string().default(''),
  /** Only this person's token opens its base URLs. By default, the owner's. */
  person: z.string().optional(),
  content: contentSchema.optional(),
  /** The launcher's own server, which answers in place of every upstream. */
  player: z.object({ playback: playbackSchema, url: z.url() }).optional(),
  /** Name to URL, such as the user's own gateway. */
  upstreams: upstreamsSchema.default({}),
  budgetUsd: z.number().nonnegative().optional(),
  /** Whether it has a forward proxy, whose calls name their own origin. */
  forwards: z.boolean().optional(),
});

export type LaunchRoute = z.infer<typeof launchRouteSchema>;

/** A launch from another machine cannot name upstreams, or any member could make the server call any address. */
export const remoteLaunchSchema = launchRouteSchema.omit({ upstreams: true, player: true }).extend({
  id: z.string().min(1).max(80),
  label: z.string().trim().max(200).default(''),
});

export type RemoteLaunch = z.infer<typeof remoteLaunchSchema>;

export interface BudgetMethods {
  'budgets.list'(): BudgetList;
  'budgets.save'(budget: Budget): void;
  'budgets.remove'(name: string): void;
  'budgets.seed'(seed: Seed): void;
  'budgets.recount'(): void;
  'budgets.adopt'(budget: ActiveBudget): void;
  'budgets.ownSpend'(afterRevision: number): OwnSpend;
  'budgets.setElsewhere'(accounts: AccountSpend[]): void;
}

export interface LaunchMethods {
  'launches.register'(launch: z.input<typeof launchRouteSchema>): void;
  'launches.end'(id: string): void;
}

export interface RemoteLaunchMethods {
  'launches.startRemote'(launch: RemoteLaunch): void;
  'launches.endRemote'(id: string, person: string): void;
}

/** What the proxy process serves on its control socket. */
export interface ControlMethods extends BudgetMethods, LaunchMethods, RemoteLaunchMethods {
  'prices.set'(price: ModelPrice): void;
  'people.set'(people: StoredPerson[]): void;
  describeProxy(): Promise<ProxyInfo>;
  pid(): number;
  /** When and why the proxy last failed to record a call. */
  lastDrop(): { at: number; reason: string } | undefined;
  /** Keeps a detached server running until the caller disconnects. */
  attach(): Promise<ServerInfo>;
  /** Wakes the collector. Resolves to the dashboard's URL once it serves, and rejects if its next start fails. */
  waitForCollector(): Promise<string>;
}

/** Calls a method of the proxy process. */
export type Control = <Name extends keyof ControlMethods>(
  name: Name,
  ...params: Parameters<ControlMethods[Name]>
) => Promise<Awaited<ReturnType<ControlMethods[Name]>>>;
