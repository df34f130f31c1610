import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sdk } from '../../catalog/harnesses/known/sdk.ts';
import type { LaunchRoute } from '../../schemas/control.ts';
import type { Launch } from '../../schemas/launch.ts';
import { errorMessage, UserError } from '../../schemas/user-error.ts';
import type { Api } from '../connect.ts';
import type { PlaybackFlags, PlaybackSession } from '../playback/index.ts';
import { remoteAddress } from '../remote.ts';
import { warn } from '../server/banner.ts';
import { type AdditionFlags, checkAdditions, withAdditions } from './additions.ts';
import { type Ending, findProgram, runInForeground } from './child.ts';
import { type FinishedLaunch, conclude } from './conclude.ts';
import { checkOutboundProxy, throughForwardProxy } from './forward.ts';
import { withMadeUpKeys, withoutHeldKeys } from './held-keys.ts';
import { openHost, type Host } from './host.ts';
import {
  checkPlan,
  requireHarness,
  type Invocation,
  type Plan,
  planForward,
  planLaunch,
  recogniseInvocation,
} from './plan.ts';
import { readInstructionFiles } from './project.ts';
import { Router } from './router.ts';

export interface RunFlags extends AdditionFlags, PlaybackFlags {
  label?: string;
  budget?: number;
  content?: 'full' | 'none';
  forward?: boolean;
  harness?: string;
  task?: string;
  verify?: string;
}

const NOT_FOUND = 127;
/** A collector that is frozen or restarting holds up the harness for no longer than this. */
const COLLECTOR_WAIT_MS = 3000;

/** Tells the collector of the launch before it starts, so that its first call is checked against the instruction files. */
async function announceLaunch(
  api: Api,
  { id, label, content }: LaunchRoute,
  { harness }: Invocation,
  playback?: PlaybackSession,
): Promise<void> {
  const launch: Launch = {
    id,
    startedAt: Date.now(),
    harness: harness === sdk ? undefined : harness.name,
    reads: harness.instructionFiles ?? [],
    instructionFiles: readInstructionFiles(process.cwd(), harness),
    recordedEstimates: playback?.recordedEstimates,
  };
  await api
    .launches(id)
    .put({ ...launch, label, content })
    .send()
    .catch((error: unknown) => warn(`instruction files will not be checked: ${errorMessage(error)}`));
}

async function executePlan(plan: Plan, scratch: string): Promise<Ending> {
  const files = Object.entries(plan.files);
  try {
    if (files.length > 0) fs.mkdirSync(scratch, { mode: 0o700 });
    for (const [file, text] of files) {
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, text, { mode: 0o600 });
    }
    return await runInForeground(plan.command, plan.env);
  } catch (error) {
    throw new UserError(`cannot start ${plan.command[0]}: ${errorMessage(error)}.`);
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

/** The upstreams, as recipes name them, whose calls get the proxy's key. A key that is for a user's own gateway is left alone. */
function findHeldUpstreams({ routes }: Router, heldKeys: string[]): string[] {
  const isHeld = (upstream: string): boolean =>
    routes.every(([each, name]) => each !== upstream || heldKeys.includes(name));
  return [...new Set([...heldKeys, ...routes.map(([upstream]) => upstream)])].filter(isHeld);
}

async function launchOn(
  host: Host,
  invocation: Invocation,
  flags: RunFlags,
  playback?: PlaybackSession,
): Promise<Ending> {
  const id = randomUUID();
  const proxy = host.proxy();
  const scratch = path.join(os.tmpdir(), `harnesscope-${randomUUID()}`);
  const makePlan = (env: NodeJS.ProcessEnv): { router: Router; plan: Plan } => {
    const router = new Router(proxy, id);
    return {
      router,
      plan: (flags.forward ? planForward : planLaunch)(invocation, router, { cwd: process.cwd(), env, scratch }),
    };
  };
  // A recipe's result depends on the API keys in the environment. A first plan finds the upstreams whose keys the
  // proxy holds, and the real one is made with placeholders for those.
  const held = proxy.heldKeys.length > 0 ? findHeldUpstreams(makePlan(process.env).router, proxy.heldKeys) : [];
  const env = withoutHeldKeys(process.env, held, proxy.keyVariables);
  const { router, plan: routed } = makePlan(playback ? withMadeUpKeys(env) : env);
  const plan = withAdditions(routed, invocation, { launchId: id, scratch, flags, onTerminal: process.stdout.isTTY });
  const guardedBy = playback ? `--${playback.player.playback}` : flags.budget === undefined ? undefined : '--budget';
  checkPlan(plan, guardedBy);
  for (const reason of plan.bypasses)
    warn(`calls will bypass the proxy, unrecorded and outside every budget. ${reason}`);

  const label = flags.label ?? router.alreadyConfigured?.label ?? '';
  const upstreams = { ...proxy.upstreams, ...router.gateways };
  const route = {
    id,
    label,
    upstreams,
    content: flags.content,
    budgetUsd: flags.budget,
    forwards: flags.forward,
    player: playback?.player,
  };
  const described = announceLaunch(host.api, route, invocation, playback);
  // A replay or dry run is useless without the analysis, so it waits for the collector however long that takes.
  await (playback ? described : Promise.race([described, sleep(COLLECTOR_WAIT_MS, undefined, { ref: false })]));
  const registered = await host.register(route);
  // The certificate library is slow to load, so only a launch that needs it does.
  const forwarding = flags.forward ? await import('../../proxy/forward/server.ts') : undefined;
  const proxyUrl = (): string => host.proxy().proxyUrl;
  const forward = await forwarding?.startForwardProxy({
    launchId: id,
    proxyUrl,
    upstreams,
    env: process.env,
    guardedBy,
  });
  const gateways = new Set(Object.values(router.gateways).map((url) => new URL(url).origin));
  if (gateways.size > 0 && !playback) warn(`calls go on to ${[...gateways].join(' and ')}, as your settings say.`);
  plan.notes.forEach(warn);
  const wired = forward ? throughForwardProxy(plan, forward, upstreams, scratch) : plan;
  const ending = await executePlan(wired, scratch).finally(() => {
    forward?.close();
    return registered.end();
  });

  const finished: FinishedLaunch = { host, launchId: id, harness: invocation.harness, ending, env, flags, forward };
  await conclude(finished).catch((error: unknown) => warn(`no summary: ${errorMessage(error)}`));
  const isWhole = (await playback?.finish(id)) ?? true;
  return isWhole || ending.code !== 0 ? ending : { code: 1 };
}

async function launchPlayed(host: Host, invocation: Invocation, flags: RunFlags): Promise<Ending> {
  const playback = await (await import('../playback/index.ts')).startPlayback(host.api, flags);
  return launchOn(host, invocation, flags, playback).finally(playback.close);
}

/** Runs a command with its model calls passing through the proxy, and says how it ended. */
export async function launch(command: string[], flags: RunFlags): Promise<Ending> {
  const invocation = recogniseInvocation(
    command,
    flags.harness === undefined ? undefined : requireHarness(flags.harness),
  );
  const [program = ''] = command;
  if (!findProgram(program)) {
    warn(`"${program}" is not a program on your PATH. Shell aliases and functions cannot be run.`);
    return { code: NOT_FOUND };
  }
  checkAdditions(invocation.harness, flags);
  if (flags.forward) checkOutboundProxy(process.env);
  const isPlayed = flags.dryRun || flags.replay !== undefined;
  if (isPlayed && remoteAddress(flags))
    throw new UserError('--replay and --dry-run answer on this machine, so give --data in place of --server.');
  const host = await openHost(flags);
  return (isPlayed ? launchPlayed : launchOn)(host, invocation, flags).finally(() => host.close());
}
