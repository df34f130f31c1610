import type { Mute } from '../../schemas/mute.ts';
import type { Overview, ToolReport } from '../../schemas/views/overview.ts';
import { queryRepeatedFindings } from './finding-queries.ts';
import { queryUncalledTools } from './layer-queries.ts';
import type { Store } from './store.ts';
import { queryTotals, scopeCondition, type Scope } from './totals.ts';

export async function queryOverview(store: Store, scope: Scope, mutes: Mute[] = []): Promise<Overview> {
  const { runs, calls, usd, unpricedModels, usage, parts } = await queryTotals(store, scope);
  const findings = await queryRepeatedFindings(store, scope, mutes);
  return { runs, calls, costUsd: usd, unpricedModels, usage, parts, findings };
}

export async function queryToolReport(store: Store, scope: Scope): Promise<ToolReport> {
  const summed = ['calls', 'errors', 'results', 'resultTokens', 'waitMs', 'resultCostUsd', 'unpricedCalls'];
  const tools = await store.query<ToolReport['tools'][number]>(
    `SELECT t.name AS name, uniqExact(run_id) AS runs, max(t.largestResultTokens) AS largestResultTokens,
       ${summed.map((name) => `sum(t.${name}) AS ${name}`).join(', ')}
     FROM (SELECT run_id, arrayJoin(tools) AS t FROM calls WHERE ${scopeCondition(scope)})
     GROUP BY name ORDER BY resultCostUsd DESC, calls DESC`,
    { ...scope },
  );
  return { tools, uncalled: await queryUncalledTools(store, scope) };
}
