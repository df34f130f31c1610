import { listQuotaReadings } from '../../catalog/budgets/quota.ts';
import type { Parts } from '../../schemas/block.ts';
import type { Call } from '../../schemas/call.ts';
import type { FindingRecord } from '../../schemas/finding.ts';
import type { RunSetup } from '../../schemas/layer.ts';
import { runPerson, type Run } from '../../schemas/run.ts';
import type { Usage } from '../../schemas/usage.ts';
import type { RunSummary, ToolTotals } from '../../schemas/views/runs.ts';
import type { HistoryOverhead, VersionTotals } from '../analysis/layers/totals.ts';

function tokenColumns({ usage, parts }: { usage: Usage; parts: Parts }): Record<string, number> {
  return {
    input_tokens: count(usage.input),
    cache_read_tokens: count(usage.cacheRead),
    cache_write_tokens: count(usage.cacheWrite),
    output_tokens: count(usage.output),
    system_tokens: count(parts.system),
    tools_tokens: count(parts.tools),
    history_tokens: count(parts.history),
    results_tokens: count(parts.results),
    unseen_tokens: count(parts.unseen),
  };
}

/** These figures come from outside, and one that does not fit its column would fail the whole batch. */
function count(value: number): number {
  return Math.min(Math.max(Math.round(value) || 0, 0), Number.MAX_SAFE_INTEGER);
}

function toolsColumn(tools: ToolTotals[]): ToolTotals[] {
  return tools.map((tool) => ({
    ...tool,
    resultTokens: count(tool.resultTokens),
    largestResultTokens: count(tool.largestResultTokens),
  }));
}

/** What a call adds to the totals by part and by tool. */
export interface CallShares {
  partCosts: Parts;
  tools: ToolTotals[];
  historyOverhead: HistoryOverhead;
}

/** `detail` is the call; the other columns repeat what queries filter and sum by. */
export function callRow(call: Call, position: number, findings: readonly FindingRecord[], shares?: CallShares): object {
  return {
    run_id: call.runId,
    id: call.id,
    position,
    started_at: Math.round(call.startedAt),
    ended_at: Math.round(call.endedAt),
    origin: call.origin,
    label: call.label,
    person: call.person,
    content: call.content,
    launch_id: call.launchId,
    session_id: call.hints.sessionId,
    thread_id: call.threadId,
    role: call.role,
    harness: call.hints.harness,
    harness_version: call.hints.harnessVersion,
    project: call.project,
    answer_id: call.response.id,
    model: call.model,
    login: call.login,
    status: count(call.status),
    outcome: call.outcome,
    context_tokens: count(call.contextTokens),
    ...tokenColumns(call),
    cost_usd: call.costUsd,
    ...Object.fromEntries(Object.entries(shares?.partCosts ?? {}).map(([part, usd]) => [`${part}_usd`, usd])),
    output_usd: (call.usage.output * (call.pricing?.rates.output ?? 0)) / 1e6,
    history_overhead_tokens: count(shares?.historyOverhead.tokens ?? 0),
    history_overhead_usd: shares?.historyOverhead.usd,
    input_rate: call.pricing?.rates.input,
    quotas: listQuotaReadings(call),
    tools: toolsColumn(shares?.tools ?? []),
    findings: findings.map(({ kind, cause }) => `${kind}/${cause}`),
    // A copy, since a later call may correct this one while the row waits to be written.
    detail: { ...call },
  };
}

export function runRow(run: Run, summary: RunSummary, tools: ToolTotals[], setups: RunSetup[]): object {
  return {
    // Part of the row's key, so it is the start of the first call analysed, which no later call changes.
    opened_at: Math.round((run.step(run.id) ?? run.steps[0])?.call.startedAt ?? 0),
    id: run.id,
    ended_at: Math.round(summary.endedAt),
    label: run.label,
    person: summary.person,
    content: summary.content,
    launch_ids: [...new Set(run.steps.flatMap(({ call }) => call.launchId ?? []))],
    playback: summary.playback,
    title: summary.title,
    harness: summary.harness,
    harness_version: summary.harnessVersion,
    project: summary.project,
    models: summary.models,
    calls: summary.callCount,
    ...tokenColumns(summary),
    cost_usd: summary.costUsd,
    unpriced_models: summary.unpricedModels,
    findings: summary.findingGroups,
    tools: toolsColumn(tools),
    setups: setups.length > 0 ? JSON.stringify(setups) : '',
    summary: JSON.stringify(summary),
  };
}

export function layerRow(run: Run, periodStart: number, totals: VersionTotals[]): object {
  return { run_id: run.id, started_at: periodStart, label: run.label, person: runPerson(run), totals };
}
