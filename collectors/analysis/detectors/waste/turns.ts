import { typedPromptText } from '../../../../catalog/harnesses/index.ts';
import type { Block } from '../../../../schemas/block.ts';
import type { Entry, Run, Step } from '../../../../schemas/run.ts';
import { runState } from '../../run/running-total.ts';
import { findLoss } from '../shared/losses.ts';
import { callSignature, toolName } from '../shared/tool-calls.ts';
import { fingerprintResult } from './fingerprint.ts';

export interface Attempt {
  call: Block;
  result: Entry;
}

/** What the model did in one answer, and what came of it. */
export interface Turn {
  /** The step whose answer it was. */
  asked: Step;
  /** The step that brought the outcome. */
  answered: Step;
  attempts: Attempt[];
  /** What the user added, or the outcome itself where a harness sends that as text. */
  prompts: Block[];
  /** Images among the results. */
  media: Block[];
}

/** The walk back gives up after this many steps in a row that bring no turn, such as failed requests. */
const MAX_EMPTY_STEPS = 32;

/** The model no longer sees the turns before such a step, so it cannot be said to repeat them. */
function startsAfresh(step: Step): boolean {
  return step.call.relation === 'fork' || step.call.relation === 'rewind' || findLoss(step, 'compaction') !== undefined;
}

function readTurn(answered: Step, run: Run): Turn | undefined {
  const asked = run.step(answered.call.previousCallId);
  const { added } = answered.change;
  if (!asked || answered.call.relation === 'fork') return undefined;
  // A result that was rewritten further up is added too, but stands before the model's latest words.
  const latest = added.slice(added.findLastIndex(({ block }) => block.role === 'assistant') + 1);
  const attempts = latest.map((result) => result.answers && { call: result.answers, result }).filter((each) => !!each);
  const blocks = latest.map(({ block }) => block);
  const prompts = blocks.filter((block) => typedPromptText(block) !== '');
  if (latest.length === added.length || attempts.length + prompts.length === 0) return undefined;
  return { asked, answered, attempts, prompts, media: blocks.filter(({ media }) => media) };
}

class Turns extends Map<Step, Turn | undefined> {}

/** The turn whose outcome this step brought, if it brought one. */
export function turnAt(step: Step, run: Run): Turn | undefined {
  const known = runState(run, Turns);
  if (!known.has(step)) known.set(step, readTurn(step, run));
  return known.get(step);
}

/** Returns a lookup of the turn that lies `back` turns before the one that `step` brought. It walks back lazily. */
export function turnsBefore(step: Step, run: Run): (back: number) => Turn | undefined {
  const turns: Turn[] = [];
  let next: Step | undefined = step;
  return (back) => {
    for (let empty = 0; next && turns.length <= back && empty < MAX_EMPTY_STEPS;) {
      const turn = turnAt(next, run);
      if (turn) turns.push(turn);
      empty = turn ? 0 : empty + 1;
      const ends: boolean = startsAfresh(next);
      next = ends ? undefined : run.step(next.call.previousCallId);
    }
    return turns[back];
  };
}

export function isSameAttempt(a: Attempt, b: Attempt): boolean {
  return (
    callSignature(a.call) === callSignature(b.call) &&
    fingerprintResult(a.result.block) === fingerprintResult(b.result.block)
  );
}

const answerText = ({ asked }: Turn): string =>
  asked.output.map(({ kind, text }) => (kind === 'text' ? text : '')).join('');
const joinFingerprints = (blocks: Block[]): string => blocks.map(fingerprintResult).join();

/** The same actions with the same outcome. */
export function isSameTurn(a: Turn | undefined, b: Turn | undefined): boolean {
  if (!a || !b || a.attempts.length !== b.attempts.length) return false;
  const sameActions =
    a.attempts.length > 0
      ? a.attempts.every((each) => b.attempts.some((other) => isSameAttempt(each, other)))
      : answerText(a) === answerText(b);
  return sameActions && joinFingerprints([...a.prompts, ...a.media]) === joinFingerprints([...b.prompts, ...b.media]);
}

/** The call waits for something, so an unchanged answer is to be expected for a while. */
export function isWaiting(call: Block): boolean {
  return /(?<![a-z])(?:sleep|wait|poll)(?![a-z]|[\w-]*\.\w)|write_stdin|(?:bash|task)_?output/i.test(
    callSignature(call).slice(0, 200),
  );
}

export function isEdit(call: Block): boolean {
  const changesFiles = /apply_patch|\bsed -i|\bgit commit|\btee |cat >/.test(call.text.slice(0, 400));
  return changesFiles || /^(?!todo).*(?:edit|write|patch|replace|create|insert|delete)/i.test(toolName(call));
}
