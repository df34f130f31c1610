import { plural } from '../../../../catalog/format.ts';
import { groupBy } from '../../../../catalog/group-by.ts';
import { findMcpServer, isKnownHarness } from '../../../../catalog/harnesses/index.ts';
import type { Block } from '../../../../schemas/block.ts';
import type { Entry, Run, Step } from '../../../../schemas/run.ts';
import type { UnusedTools } from '../../../../schemas/views/tokens.ts';
import { sumCosts, wasBilled } from '../../attribution/billing.ts';
import { lifetimeCost, lifetimeCosts, type Lifetime } from '../../attribution/lifetime.ts';
import { formatList } from '../../attribution/words.ts';
import { runningTotal } from '../../run/running-total.ts';
import { defineDetector } from '../define.ts';

/** A shorter run has had no chance to need its tools. */
const FEWEST_STEPS = 5;
/** Less than this in a prompt is not worth a finding. */
const SMALLEST_TOKENS = 500;

/** One tool over a run, whose definition may have changed on the way. */
interface Tool {
  name: string;
  latest: Entry;
  lifetimes: Readonly<Lifetime>[];
}

function mainSteps(run: Run): Step[] {
  return run.steps.filter(({ call }) => call.role === 'main' && wasBilled(call));
}

function toolName({ tool, wireType }: Block): string {
  return tool?.name ?? wireType;
}

/** The tools that a run has defined and called so far, by name. */
class ToolMentions {
  readonly definitionIds = new Map<string, number[]>();
  /** By any thread, and in a history that began before the proxy saw it. */
  readonly calls = new Map<string, Block>();

  add({ change, output }: Step): void {
    for (const { id, block } of change.added.filter((entry) => entry.block.kind === 'tool-definition')) {
      if (!this.definitionIds.get(toolName(block))?.push(id)) this.definitionIds.set(toolName(block), [id]);
    }
    for (const block of [...change.added.map((entry) => entry.block), ...output]) {
      if (block.kind === 'tool-call') this.calls.set(toolName(block), block);
    }
  }
}

function timesSent({ lifetimes }: Tool): number {
  return lifetimes.reduce((sum, { steps }) => sum + steps, 0);
}

function toolsSentThroughout(run: Run, steps: readonly Step[]): Tool[] {
  const all = lifetimeCosts(run);
  const lastStart = steps.at(-1)?.call.startedAt ?? 0;
  return [...runningTotal(run, ToolMentions).definitionIds].flatMap(([name, ids]) => {
    const lifetimes = ids.flatMap((id) => all.get(id) ?? []);
    const latest = lifetimes.findLast(
      ({ first, last }) => first.call.role === 'main' && last.call.startedAt >= lastStart,
    )?.entry;
    if (!latest?.tokens || !lifetimes.some(({ first }) => first === steps[0])) return [];
    const tool = { name, latest, lifetimes };
    return timesSent(tool) >= steps.length ? tool : [];
  });
}

function sumTools(kind: UnusedTools['kind'], name: string, tools: Tool[], builtIn = false): UnusedTools {
  return {
    kind,
    name,
    builtIn,
    tools: tools.map((tool) => tool.name),
    tokens: tools.reduce((sum, { latest }) => sum + latest.tokens, 0),
    steps: Math.max(...tools.map(timesSent)),
    costUsd: sumCosts(tools.flatMap(({ lifetimes }) => lifetimes.map(lifetimeCost))),
    omitsUnpriced: tools.some(({ lifetimes }) => lifetimes.some(({ omitsUnpriced }) => omitsUnpriced)),
  };
}

/** What the main thread sent on every step and nothing in the run called: what the user can turn off first. */
export function unusedTools(run: Run): UnusedTools[] {
  const { calls, definitionIds } = runningTotal(run, ToolMentions);
  const steps = definitionIds.size > 0 ? mainSteps(run) : [];
  if (steps.length < FEWEST_STEPS) return [];
  const usedServers = new Set([...calls.values()].map(findMcpServer));
  // The provider's own tools can run with no call in the answer.
  const unused = toolsSentThroughout(run, steps).filter(
    ({ name, latest }) => !calls.has(name) && !latest.block.tool?.serverSide,
  );

  const idleServerName = ({ latest }: Tool): string | undefined => {
    const server = findMcpServer(latest.block);
    return server && !usedServers.has(server) ? server : undefined;
  };
  const isProduct = isKnownHarness(steps[0]?.call.hints.harness);
  const byServer = groupBy(unused, idleServerName);
  return [
    ...[...byServer].flatMap(([server, tools]) => (server ? sumTools('mcp-server', server, tools) : [])),
    ...(byServer.get(undefined) ?? []).map((tool) =>
      sumTools('tool', tool.name, [tool], isProduct && !findMcpServer(tool.latest.block)),
    ),
  ].sort((a, b) => Number(a.builtIn) - Number(b.builtIn) || (b.costUsd ?? 0) - (a.costUsd ?? 0) || b.tokens - a.tokens);
}

export const toolsUnused = defineDetector({
  kind: 'waste',
  cause: 'unused-tools',
  title: 'unused tools',
  needs: ['tool-definitions'],
  about: `Tools, or whole MCP servers, were sent on every step and never called. The main thread has 5 answered steps or
    more, and tools of 500 tokens or more in all were in each of them with no call in any thread. Deferred tools, the
    provider's own and those that come with a known harness are left out. It is reported once a run, with the cost so far.`,
  limits: `Another task may need them: compare several runs before removing one. Their sizes are estimates, and include a
    share of the provider's tool preamble. An MCP tool whose name does not show its server passes for one of the harness's.`,
  detectInRun(run) {
    const unused = unusedTools(run).filter(({ builtIn }) => !builtIn);
    const size = unused.reduce((sum, { tokens }) => sum + tokens, 0);
    const [first] = size < SMALLEST_TOKENS ? [] : mainSteps(run);
    if (!first) return undefined;
    const count = unused.reduce((sum, { tools }) => sum + tools.length, 0);
    return {
      evidence: { size, count, unused: unused.map(({ kind, name }) => ({ kind, name })) },
      tokens: unused.reduce((sum, { tokens, steps }) => sum + tokens * steps, 0),
      costUsd: sumCosts(unused.map(({ costUsd }) => costUsd)),
      callId: first.call.id,
    };
  },
  word({ size, count, unused }) {
    const names = unused.map(({ kind, name }) => (kind === 'tool' ? name : `the MCP server ${name}`));
    const subject =
      count === 1 ? `A tool of ${plural(size, 'token')} was` : `${count} tools, ${plural(size, 'token')} in all, were`;
    return {
      message: `${subject} sent on every step and never called: ${formatList(names)}.`,
      remedy: 'Turn off the tools and MCP servers that this kind of task never needs, or load them on demand.',
      signature: 'tools sent but never called',
    };
  },
});
