import type { SourceGap } from '../../../schemas/call.ts';
import type { Cause, Finding, FindingKind, FindingRecord, Quote } from '../../../schemas/finding.ts';
import type { Run, Step } from '../../../schemas/run.ts';

const LONGEST_QUOTE = 960;

/** `step` is the last of `run.steps`. Asking it for the findings of other causes runs their detectors first. */
export interface DetectorInput {
  step: Step;
  previous: Step | undefined;
  run: Run;
  /** Other recent runs of the label. */
  neighbours?: readonly Run[];
}

/** What a detector reports. Captured text in the evidence must go through `quote`. */
export type Found<Evidence> = Omit<FindingRecord<Evidence>, 'kind' | 'cause'>;

/** Evidence as the wording gets it: each quote has become its text, or its stand-in. */
export type Unquoted<Value> = Value extends Quote
  ? string
  : Value extends object
    ? { [Key in keyof Value]: Unquoted<Value[Key]> }
    : Value;

export interface Wording extends Pick<Finding, 'message' | 'remedy' | 'signature'> {
  /** A sentence to follow the message. It is left out when this cause is only a secondary one in the finding. */
  consequence?: string;
}

export interface CauseDefinition<Evidence = unknown> {
  kind: FindingKind;
  cause: Cause;
  /** The label in the dashboard. */
  title: string;
  /** The cause is never reported for a call whose source lacks one of these, nor for the call after it. */
  needs?: SourceGap[];
  /** For docs/findings.md: what it means and how it is told. */
  about: string;
  /** For docs/findings.md: when it can be wrong. */
  limits: string;
  word(evidence: Unquoted<Evidence>, finding: Omit<FindingRecord, 'evidence'>): Wording;
}

/** Pure: no I/O, no clock and no knowledge of a wire format. Its work follows `step.change`, not the whole prompt. */
interface Methods<Result> {
  detect?(input: DetectorInput): Result | Result[] | undefined;
  /** For what only a whole run shows. It is asked again whenever the run is summed up or opened. */
  detectInRun?(run: Run): (Result & { callId: string }) | undefined;
  /**
   * Slow work, done once the call is stored, when the run may have grown. It is asked for the calls that `wants` picks,
   * and its result takes the place of what `detect` found there.
   */
  later?: { wants(input: DetectorInput): boolean; detect(input: DetectorInput): Promise<Result[]> };
}

export interface Detector extends Methods<FindingRecord> {
  causes: CauseDefinition[];
}

export function toList<Item extends object>(found: Item | Item[] | undefined): Item[] {
  return Array.isArray(found) ? found : found ? [found] : [];
}

/** A detector of one cause. Put `detect` before `word`, and the type of the evidence is inferred. */
export function defineDetector<Evidence>(definition: CauseDefinition<Evidence> & Methods<Found<Evidence>>): Detector {
  const { kind, cause, title, needs, about, limits, word, detect, detectInRun, later } = definition;
  const toRecord = (found: Found<Evidence>): FindingRecord => ({ kind, cause, ...found });
  return {
    // Written out, since every call looks through all causes, which is slow if each has a hidden class of its own.
    causes: [{ kind, cause, title, needs, about, limits, word } as CauseDefinition],
    detect: detect && ((input) => toList(detect(input)).map(toRecord)),
    detectInRun(run) {
      const found = detectInRun?.(run);
      return found && { kind, cause, ...found };
    },
    later: later && { ...later, detect: async (input) => (await later.detect(input)).map(toRecord) },
  };
}

export function quote(text: string, standIn = '[text not kept]'): Quote {
  const start = text.trim().slice(0, LONGEST_QUOTE).toWellFormed();
  return start ? { quote: start, standIn } : { standIn: '' };
}

export function unquote<Evidence>(evidence: Evidence): Unquoted<Evidence> {
  const replacer = (_: string, value?: Partial<Quote>): unknown => value?.quote ?? value?.standIn ?? value;
  return JSON.parse(JSON.stringify(evidence, replacer)) as Unquoted<Evidence>;
}

/** Whether the sources of these steps hold all that a cause needs. */
export function isDetectable({ needs = [] }: CauseDefinition, ...steps: (Step | undefined)[]): boolean {
  return needs.length === 0 || !steps.some((step) => step?.call.lacks?.some((gap) => needs.includes(gap)));
}
