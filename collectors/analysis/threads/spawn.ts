import type { Block } from '../../../schemas/block.ts';
import type { Placement } from '../../../schemas/call.ts';
import type { Hints } from '../../../schemas/reading.ts';
import type { Run, Step } from '../../../schemas/run.ts';
import type { Found, UnthreadedCall } from './arrival.ts';
import { sameAgent, sameSystem } from './likeness.ts';
import { hasHistory, isToolCall, blockKeys, latestAsks, outlineStep, type Outline } from './outline.ts';
import { isProse, jsonStrings } from './passages.ts';
import { waitSince, type Identity } from './positions.ts';
import { indexRun, isContinued, newestFirst, recentSteps } from './run-index.ts';
import { taskScore } from './task-score.ts';

/** The tool call that started a thread. */
interface Spawn extends Found {
  toolCall: Block;
}

/**
 * How many of a thread's answers are searched. A parent may take a few steps before a background subagent's first call.
 */
const ANSWERS_A_THREAD = 3;
const MAX_ANSWERS = 64;
const MAX_WAIT_MS = 3_600_000;
/** A subagent in the background starts at once. Later, only a parent that still waits, or an id, can claim it. */
const BACKGROUND_START_MS = 15_000;
const TAG = /<\/?[\w:-]{1,40}(?:[ =][^<>\n]{0,100})?>/;
const ENDS_IN_TAG = /<\/[\w:-]{1,40}>\s*$/;

/** An agent with no tools in its request calls them by ending its answer with an XML element. */
function listToolCalls(step: Step): Block[] {
  const written = step.output.filter(({ kind, text }) => kind === 'text' && ENDS_IN_TAG.test(text.slice(-80)));
  const writesCalls = written.length > 0 && step.call.role !== 'side' && outlineStep(step).tools.length === 0;
  return writesCalls ? written : step.output.filter(isToolCall);
}

function argumentStrings(toolCall: Block): string[] {
  return toolCall.kind === 'text'
    ? toolCall.text
        .split(TAG)
        .slice(1)
        .map((value) => value.trim())
    : jsonStrings(toolCall);
}

/**
 * The tool calls of each thread's last few answers before `time`, and of parents that still wait for their subagents.
 */
function recentToolCalls(run: Run, time: number): Spawn[] {
  const counts = new Map<string, number>();
  const steps: Step[] = [];
  for (const step of recentSteps(run).toReversed()) {
    const { threadId, startedAt } = step.call;
    const count = counts.get(threadId) ?? 0;
    if (startedAt > time || count >= ANSWERS_A_THREAD || step.output.length === 0) continue;
    counts.set(threadId, count + 1);
    if (steps.push(step) === MAX_ANSWERS) break;
  }
  const { claimed, latestMain } = indexRun(run);
  const waiting = [...claimed.keys(), ...(latestMain ? [latestMain] : [])].filter(
    (step) => step.call.startedAt <= time && !isContinued({ run, step }),
  );
  return [...new Set([...steps, ...waiting])].flatMap((step) =>
    listToolCalls(step).map((toolCall) => ({ run, step, toolCall })),
  );
}

/** Where a task may stand: in the latest messages or, for an agent that is just starting, in its system prompt. */
function taskBlocks(outline: Outline): Block[] {
  return [...(hasHistory(outline) ? [] : outline.system), ...latestAsks(outline)];
}

/**
 * How well the prompt matches the tool call's arguments. Text that the parent was itself given is left out, such as a
 * command in an instruction file that both have.
 */
function ownTaskScore({ step, toolCall }: Spawn, outline: Outline, isAgent: boolean): number {
  const parent = outlineStep(step);
  const given = [...parent.system, ...parent.opening, ...parent.ending].filter(
    ({ role }) => role === 'system' || role === 'user',
  );
  const asks = sameSystem(outline, parent) ? latestAsks(outline) : taskBlocks(outline);
  const values = argumentStrings(toolCall);
  const ownWords = values.filter((value) => !given.some(({ text }) => text.includes(value)));
  const shared = blockKeys(given);
  const score = taskScore(
    ownWords,
    asks.filter(({ key }) => !shared.has(key)),
    isAgent,
  );
  // A different agent may be handed the user's exact words, so the shared text is tried after all.
  return score > 0 || (!isAgent && sameAgent(outline, parent)) ? score : taskScore(values, asks.slice(-1), false);
}

function isClaimed({ run, step, toolCall }: Spawn): boolean {
  return indexRun(run).claimed.get(step)?.has(toolCall.tool?.callId) ?? false;
}

function bestSpawn(spawns: readonly Spawn[], outline: Outline, hints: Hints): Spawn | undefined {
  const isAgent = hints.agentId !== undefined;
  const asks = taskBlocks(outline);
  const scored = spawns
    .filter(({ toolCall }) => taskScore(argumentStrings(toolCall), asks, isAgent) > 0)
    .map((spawn) => ({ spawn, score: ownTaskScore(spawn, outline, isAgent) }));
  const top = Math.max(0, ...scored.map(({ score }) => score));
  const best = scored.filter(({ score }) => score > 0 && score === top).map(({ spawn }) => spawn);
  return best.find((spawn) => !isClaimed(spawn)) ?? best[0];
}

function canHaveStarted(unthreaded: UnthreadedCall, spawn: Spawn): boolean {
  const wait = waitSince(unthreaded, spawn.step);
  return (
    unthreaded.hints.agentId !== undefined ||
    wait <= BACKGROUND_START_MS ||
    (wait <= MAX_WAIT_MS && !isContinued(spawn))
  );
}

/** The tool call, in any of these runs, whose argument this call was given as its task. */
export function findSpawn(unthreaded: UnthreadedCall, runs: readonly Run[]): Spawn | undefined {
  const spawns = runs
    .flatMap((run) => recentToolCalls(run, unthreaded.envelope.startedAt))
    .filter((spawn) => canHaveStarted(unthreaded, spawn))
    .sort(newestFirst);
  return bestSpawn(spawns, unthreaded.outline, unthreaded.hints);
}

/** How many tasks an answer can have handed out. */
export function countTasks(step: Step): number {
  return listToolCalls(step).flatMap(argumentStrings).filter(isProse).length;
}

const listSpawns = (parent: Found): Spawn[] =>
  parent.step.output.filter(isToolCall).map((toolCall) => ({ ...parent, toolCall }));

/** The tool call in this very answer whose argument a prompt ends with as its task. */
export function spawnIn(parent: Found, outline: Outline, hints: Hints): Spawn | undefined {
  return latestAsks(outline).length > 0 ? bestSpawn(listSpawns(parent), outline, hints) : undefined;
}

/** With no text to go by: a tool call whose result the parent is still waiting for, if it is the only free one. */
export function pendingSpawn(parent: Found): Spawn | undefined {
  const free = listSpawns(parent).filter((spawn) => !isClaimed(spawn));
  return free.length === 1 ? free[0] : undefined;
}

export function startedBy(callId: string, { tool }: Block): Placement['startedBy'] {
  return { callId, ...(tool?.callId && { toolCallId: tool.callId }) };
}

export function subagent({ agentName }: Hints, spawn?: Spawn): Identity {
  return {
    role: 'subagent',
    ...(agentName && { threadName: agentName }),
    ...(spawn && { startedBy: startedBy(spawn.step.call.id, spawn.toolCall) }),
  };
}
