import type { Mute } from '../../schemas/mute.ts';
import type { RepeatedFinding } from '../../schemas/views/overview.ts';
import { wordFinding } from '../analysis/detectors/index.ts';
import { decodeFinding } from './findings.ts';
import type { Store } from './store.ts';
import { scopeCondition, type Scope } from './totals.ts';

const MOST_GROUPS = 200;

/** Repeats of one fault across runs, the costliest first, each in the words of its worst case. */
export async function queryRepeatedFindings(store: Store, scope: Scope, mutes: Mute[]): Promise<RepeatedFinding[]> {
  type Group = Omit<RepeatedFinding, 'message' | 'remedy' | 'runId' | 'callId'>;
  const groups = await store.query<Group & { worst: [string, string, string, string] }>(
    `SELECT kind, cause, signature, count() AS count, uniqExact(run_id) AS runs, sum(cost_usd) AS costUsd,
       sum(f.tokens) AS tokens, argMax([run_id, call_id, evidence, quotes],
         (cost_usd, JSONExtractUInt(evidence, 'evidence', 'lost', 'count'), f.tokens, started_at)) AS worst
     FROM findings AS f WHERE ${scopeCondition(scope)} AND NOT JSONExtractBool(evidence, 'harmless')
       AND run_id NOT IN (SELECT id FROM runs WHERE playback != '')
       AND NOT arrayExists(m -> JSONExtractString(m, 'cause') = cause
         AND (NOT JSONHas(m, 'signature') OR JSONExtractString(m, 'signature') = signature)
         AND (NOT JSONHas(m, 'label') OR JSONExtractString(m, 'label') = label), {mutes:Array(String)})
     GROUP BY kind, cause, signature ORDER BY costUsd DESC, count DESC LIMIT ${MOST_GROUPS}`,
    { ...scope, mutes: mutes.map((mute) => JSON.stringify(mute)) },
  );
  return groups.map(({ worst: [runId, callId, evidence, quotes], ...group }) => {
    const { message, remedy } = wordFinding(decodeFinding({ evidence, quotes }));
    return { ...group, message, remedy, runId, callId };
  });
}
