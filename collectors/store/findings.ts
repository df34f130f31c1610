import type { Call } from '../../schemas/call.ts';
import { QUOTING_FIELDS, type FindingRecord } from '../../schemas/finding.ts';
import { runPerson, type Run } from '../../schemas/run.ts';
import { detectInRun } from '../analysis/detectors/detect.ts';
import { wordFinding } from '../analysis/detectors/index.ts';

/** Two JSON texts. `evidence` is the record with no captured text: where that stood, it has a position in `quotes`. */
export interface StoredFinding {
  evidence: string;
  quotes: string;
}

export function encodeFinding(record: FindingRecord): StoredFinding {
  const quotes: unknown[] = [];
  const evidence = JSON.stringify(record, (name, value: unknown) =>
    QUOTING_FIELDS.has(name) && value !== undefined ? quotes.push(value) - 1 : value,
  );
  return { evidence, quotes: JSON.stringify(quotes) };
}

export function decodeFinding(stored: StoredFinding): FindingRecord {
  const quotes = JSON.parse(stored.quotes) as unknown[];
  return JSON.parse(stored.evidence, (name, value: unknown) =>
    QUOTING_FIELDS.has(name) && typeof value === 'number' ? quotes[value] : value,
  ) as FindingRecord;
}

function findingColumns(record: FindingRecord, call: Call | undefined): object {
  const { kind, cause, signature, tokens = 0, costUsd } = wordFinding(record);
  const place = { call_id: call?.id, started_at: Math.round(call?.startedAt ?? 0) };
  return { ...place, kind, cause, signature, tokens, cost_usd: costUsd ?? 0, ...encodeFinding(record) };
}

/** A call with no findings has a row too, which replaces any that it had. */
export function callFindingsRow(call: Call, records: readonly FindingRecord[]): object {
  const found = records.map((record) => findingColumns(record, call));
  return { run_id: call.runId, owner: call.id, label: call.label, person: call.person, found };
}

export function runFindingsRow(run: Run): object {
  const found = detectInRun(run).map(({ callId, ...record }) => findingColumns(record, run.step(callId)?.call));
  return { run_id: run.id, owner: '', label: run.label, person: runPerson(run), found };
}
