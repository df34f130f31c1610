import { merge } from '../../../catalog/merge.ts';
import type { Block } from '../../../schemas/block.ts';
import type { Run, Step } from '../../../schemas/run.ts';
import type { Found, UnthreadedCall } from './arrival.ts';
import { idAgreement, sameAgent, shareKept } from './likeness.ts';
import { hasHistory, isAnswer, isToolCall, blockKeys, outlineStep, type Outline } from './outline.ts';
import { isDistinctive } from './passages.ts';
import { followingSteps, indexRun, isContinued, newestFirst } from './run-index.ts';

/** The call whose answer a request echoes. */
export interface Anchor extends Found {
  outline: Outline;
}

/** One answer as a request repeats it, and the dialogue before it. */
interface Echo {
  blocks: Block[];
  before: Block[];
}

/** A harness may put words of its own into the model's mouth after the last real answer. */
const MAX_ECHOES = 4;
const MAX_EQUAL_ANSWERS = 16;
const MAX_COMPARED = 8;
/** A call with more followers than this is a template that unrelated requests share, and anchors none of them. */
const MAX_FOLLOWERS = 64;
const UNIQUE_ID_LENGTH = 16;

function* echoesIn({ ending }: Outline): Generator<Echo> {
  let rest = ending;
  for (let count = 0; count < MAX_ECHOES; count++) {
    const end = rest.findLastIndex(isAnswer) + 1;
    if (end === 0) return;
    const start = rest.slice(0, end).findLastIndex((block) => !isAnswer(block)) + 1;
    const blocks = rest.slice(start, end);
    rest = rest.slice(0, start);
    yield { blocks, before: rest };
  }
}

function toolCallIds(blocks: readonly Block[]): string[] {
  return blocks.flatMap(({ tool }) => tool?.callId ?? []);
}

/** 1 when the echo has an id of the answer's tool calls, -1 when it has others, and 0 when either has none. */
function callIdAgreement(echo: Echo, { output }: Step): number {
  const [echoed, given] = [toolCallIds(echo.blocks), toolCallIds(output)];
  if (echoed.length === 0 || given.length === 0) return 0;
  return echoed.some((id) => given.includes(id)) ? 1 : -1;
}

function isUnique(echo: Echo, { output }: Step): boolean {
  const ids = toolCallIds(output).filter((id) => id.length >= UNIQUE_ID_LENGTH);
  const keys = blockKeys(output.filter(isDistinctive));
  return toolCallIds(echo.blocks).some((id) => ids.includes(id)) || echo.blocks.some(({ key }) => keys.has(key));
}

/** A harness may send a question with notes or documents around it, and keep only the question. */
function isUnwrapped(kept: Block | undefined, sent: Block | undefined): boolean {
  return kept?.kind === 'text' && sent?.kind === 'text' && sent.text.includes(kept.text);
}

/**
 * Whether the request echoes the tool call that the anchor still waits on. A trimmed history may show no other link.
 */
function answersPendingCall(echo: Echo, anchor: Anchor, outline: Outline): boolean {
  if (outline.length > anchor.outline.length || !hasHistory(anchor.outline) || isContinued(anchor)) return false;
  return echo.blocks.some(isToolCall) && callIdAgreement(echo, anchor.step) >= 0 && sameAgent(anchor.outline, outline);
}

/** Whether more than the answer links the request to the anchor. "Done." is said in many conversations. */
function isBorneOut(echo: Echo, anchor: Anchor, { outline }: UnthreadedCall): boolean {
  const end = anchor.outline.ending.at(-1);
  if (echo.before.findLast(({ key }) => key === end?.key) || isUnique(echo, anchor.step)) return true;
  if (answersPendingCall(echo, anchor, outline)) return true;
  if (outline.length > anchor.outline.length && isUnwrapped(echo.before.at(-1), end)) return true;
  return outline.length > anchor.outline.length && shareKept(anchor.outline, outline) >= 0.5;
}

/** Whether the echo stands right after the end of that call's prompt. A model may give one answer twice. */
function followsEnd({ before }: Echo, { outline }: Anchor): boolean {
  return before.slice(before.findLastIndex(isAnswer) + 1).some(({ key }) => key === outline.ending.at(-1)?.key);
}

function answeredWith(echo: Echo, candidates: readonly Run[]): Found[] {
  const marks = [...toolCallIds(echo.blocks), ...echo.blocks.map(({ key }) => key)];
  return candidates.flatMap((run) => {
    const { byAnswer } = indexRun(run);
    const steps = new Set(marks.flatMap((mark) => byAnswer.get(mark)?.slice(-MAX_EQUAL_ANSWERS) ?? []));
    return [...steps].reverse().map((step) => ({ run, step }));
  });
}

/** Chooses among calls with equal answers: by ids, then by history, then one that no call has continued yet. */
function bestAnchor(echo: Echo, unthreaded: UnthreadedCall, candidates: readonly Run[]): Anchor | undefined {
  const ranked = answeredWith(echo, candidates)
    .filter((found) => followingSteps(found).length < MAX_FOLLOWERS + found.step.output.length)
    .map((found) => {
      const ids = callIdAgreement(echo, found.step);
      const free = !isContinued(found);
      const score = 4 * (ids + idAgreement(unthreaded.hints, found.step.call.hints)) + Number(free);
      return { found, score, plausible: free || ids >= 0 };
    })
    .filter(({ plausible }) => plausible)
    .sort((a, b) => b.score - a.score || newestFirst(a.found, b.found));
  let best: { anchor: Anchor; score: number } | undefined;
  for (const { found, score } of ranked.slice(0, MAX_COMPARED)) {
    if (best && best.score >= score + 3) break;
    const anchor = merge(found, { outline: outlineStep(found.step) });
    if (!isBorneOut(echo, anchor, unthreaded)) continue;
    const kept = shareKept(anchor.outline, unthreaded.outline);
    const total = score + (followsEnd(echo, anchor) ? (kept === 1 ? 3 : 1 + kept) : kept);
    if (!best || total > best.score) best = { anchor, score: total };
  }
  return best?.anchor;
}

/** The call that gave the latest answer in this request that we have seen. */
export function findAnchor(unthreaded: UnthreadedCall, candidates: readonly Run[]): Anchor | undefined {
  for (const echo of echoesIn(unthreaded.outline)) {
    const anchor = bestAnchor(echo, unthreaded, candidates);
    if (anchor) return anchor;
  }
  return undefined;
}
