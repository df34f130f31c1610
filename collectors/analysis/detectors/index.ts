import type { Finding, FindingRecord, PlacedFinding } from '../../../schemas/finding.ts';
import type { Run, Step } from '../../../schemas/run.ts';
import { runningTotal } from '../run/running-total.ts';
import { unquote, type Wording } from './define.ts';
import { detectInRun } from './detect.ts';
import { DETECTORS } from './list.ts';

const CAUSES = new Map(DETECTORS.flatMap(({ causes }) => causes).map((each) => [`${each.kind}/${each.cause}`, each]));

function wordCause({ evidence, ...finding }: FindingRecord): Wording | undefined {
  return evidence ? CAUSES.get(`${finding.kind}/${finding.cause}`)?.word(unquote(evidence), finding) : undefined;
}

/** Puts a stored finding into words. One from a format-1 store has no evidence, and brings its own words. */
export function wordFinding(record: FindingRecord): Finding {
  const { evidence, also = [], ...finding } = record;
  const unworded: Wording = { message: '', remedy: '', signature: '', ...finding };
  const { message, consequence, remedy, signature } = wordCause(record) ?? unworded;
  const others = also.map((other) => `Also: ${wordCause({ ...finding, ...other })?.message}`);
  const lost = finding.lostItems && { lost: finding.lostItems.map(({ text }) => text) };
  return { ...finding, ...lost, message: [message, consequence ?? [], others].flat().join(' '), remedy, signature };
}

export function wordFindings(step: Step): Finding[] {
  return step.findings().map(wordFinding);
}

function placeFinding(record: FindingRecord, { call }: Step): PlacedFinding {
  return { ...wordFinding(record), callId: call.id, threadId: call.threadId, step: call.step };
}

class CallFindings {
  readonly all: PlacedFinding[] = [];

  add(step: Step): void {
    for (const record of step.findings()) this.all.push(placeFinding(record, step));
  }
}

/** Those of the run as a whole. */
export function listRunFindings(run: Run): PlacedFinding[] {
  return detectInRun(run).flatMap((record) => {
    const step = run.step(record.callId);
    return step ? placeFinding(record, step) : [];
  });
}

/** Those of every call, then those of the run as a whole. */
export function listFindings(run: Run): PlacedFinding[] {
  return [...runningTotal(run, CallFindings).all, ...listRunFindings(run)];
}
