import { plural } from '../../../../catalog/format.ts';
import type { FindingRecord } from '../../../../schemas/finding.ts';
import type { CauseDefinition } from '../define.ts';

/** Why a cache broke. The detector adds how much that cost. */
export type Explanation = Pick<FindingRecord, 'cause' | 'evidence' | 'change' | 'entryIds'>;

export interface CacheCause<Evidence = unknown> extends CauseDefinition<Evidence> {
  explain(evidence: Evidence, where?: Pick<Explanation, 'change' | 'entryIds'>): Explanation;
}

/** The causes of a break exclude each other, so they share one detector, in breaks.ts, which decides what to blame. */
export function defineCacheCause<Evidence>(definition: Omit<CauseDefinition<Evidence>, 'kind'>): CacheCause<Evidence> {
  return {
    kind: 'cache-break',
    ...definition,
    needs: ['usage', ...(definition.needs ?? [])],
    explain: (evidence, where) => ({ cause: definition.cause, evidence, ...where }),
    word(evidence, finding) {
      const tokens = plural(finding.tokens ?? 0, 'token');
      const consequence = finding.predicted
        ? `The server reports no cache figures, but about ${tokens} can no longer be read from its cache.`
        : `${tokens} that the cache should have served were paid for again.`;
      return { consequence, ...definition.word(evidence, finding) };
    },
  };
}
