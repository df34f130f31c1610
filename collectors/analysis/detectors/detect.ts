import type { FindingRecord } from '../../../schemas/finding.ts';
import type { Run, Step } from '../../../schemas/run.ts';
import { errorMessage } from '../../../schemas/user-error.ts';
import { matchCause, selectByCause, type LoggedStep } from '../run/run-log.ts';
import { isDetectable, toList, type Detector, type DetectorInput } from './define.ts';
import { DETECTORS } from './list.ts';

/** A side job, such as a title or a summariser, has no context of its own to lose or waste. */
function applies({ causes }: Detector, { step, previous }: DetectorInput): boolean {
  return causes.some(
    (cause) => (step.call.role !== 'side' || cause.kind === 'cache-break') && isDetectable(cause, step, previous),
  );
}

/** Gives a new step its findings. Each detector runs once, when first asked for; one that fails costs only its own. */
export function detect(input: DetectorInput & { step: LoggedStep }, detectors: Detector[] = DETECTORS): void {
  const { step } = input;
  const results = new Map<Detector, FindingRecord[] | 'running'>();
  const runOnce = (detector: Detector): FindingRecord[] => {
    const known = results.get(detector);
    if (known === 'running') throw new Error(`${detector.causes[0]?.cause} depends on its own findings`);
    if (known) return known;
    results.set(detector, 'running');
    let found: FindingRecord[] = [];
    try {
      if (applies(detector, input)) found = toList(detector.detect?.(input));
    } catch (error) {
      step.call.problem ??= `A detector failed, so findings may be missing: ${errorMessage(error)}`;
    }
    results.set(detector, found);
    return found;
  };
  const runEach = (some: Detector[]): FindingRecord[] => ([] as FindingRecord[]).concat(...some.map(runOnce));
  step.findings = (...wanted) => {
    const isWanted = matchCause(...wanted);
    return runEach(detectors.filter(({ causes }) => causes.some(isWanted))).filter(isWanted);
  };
  step.findings = selectByCause(runEach(detectors));
}

/** The findings of a run as a whole, each on the call where it begins. A detector that fails costs only its own. */
export function detectInRun(run: Run): (FindingRecord & { callId: string })[] {
  return DETECTORS.flatMap((detector) => {
    try {
      const found = detector.detectInRun?.(run);
      return found && detector.causes.some((cause) => isDetectable(cause, run.step(found.callId))) ? found : [];
    } catch {
      return [];
    }
  });
}

export const hasSlowDetectors = (): boolean => DETECTORS.some(({ later }) => later);

/** All of a step's findings once the slow work on it is done. Undefined if there was none to do. */
export async function detectLater(run: Run, step: Step): Promise<readonly FindingRecord[] | undefined> {
  const input = { run, step, previous: run.step(step.call.previousCallId) };
  let findings: readonly FindingRecord[] | undefined;
  for (const detector of DETECTORS) {
    if (!detector.later || !applies(detector, input) || !detector.later.wants(input)) continue;
    const isOwn = ({ kind, cause }: FindingRecord): boolean => selectByCause(detector.causes)(kind, cause).length > 0;
    const others = (findings ?? step.findings()).filter((finding) => !isOwn(finding));
    findings = [...others, ...(await detector.later.detect(input))];
  }
  return findings;
}
