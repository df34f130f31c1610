import { plural } from '../../../../catalog/format.ts';
import { MAX_LOST_ITEMS, type Quote } from '../../../../schemas/finding.ts';
import { defineDetector, quote, type DetectorInput, type Found, type Unquoted, type Wording } from '../define.ts';
import { classifyRewrite, listEntryIds, sumTokens, type Swap } from '../shared/history-rewrite.ts';
import { findLoss } from '../shared/losses.ts';
import { callSignature, quoteResults } from '../shared/tool-calls.ts';
import { listed, prose, quoted } from '../shared/wording.ts';
import { lostLines } from './lost-output.ts';
import { searchBlocks, toBlocks, toLostMedia } from './lost.ts';
import { isPlaceholder } from './markers.ts';

/** A smaller change is a reminder or a header coming off. */
const MIN_CUT = 200;
const SAME_START = 60;
const SUPERSEDED = /\b(?:latest|later|newer|most recent|superseded|duplicate)\b/i;
const REMINDER = /<([\w-]{0,30}reminder|environment_details)>[^]{0,8000}?<\/\1>/g;

function wasEmptied({ before: { block: old }, after: { block: now } }: Swap): boolean {
  if (old.text.length <= now.text.length && !isPlaceholder(now.text)) return false;
  const isStub = now.text.trim() === '' || (isPlaceholder(now.text) && !now.text.includes(old.text.trim()));
  if (isStub) return old.text.trim() !== '' && !isPlaceholder(old.text);
  const [was, is] = [old.text.replace(REMINDER, '').length, now.text.replace(REMINDER, '').length];
  return old.kind === 'tool-result' && was - is >= MIN_CUT && is < was * 0.8;
}

/** Leaves out a result that the prompt still has, or that was only cleared because the same call was made again. */
function withoutCopies(swaps: Swap[], { step }: DetectorInput): Swap[] {
  const stubs = new Set(swaps.map(({ after }) => after.id));
  const whole = step
    .prompt()
    .filter(({ id, block }) => block.part === 'results' && !stubs.has(id) && !isPlaceholder(block.text));
  const texts = new Set(whole.map(({ block }) => block.text));
  const calls = new Set(whole.flatMap(({ answers }) => (answers ? callSignature(answers) : [])));
  return swaps.filter(({ before: { block, answers }, after }) => {
    const superseded = isPlaceholder(after.block.text) && SUPERSEDED.test(after.block.text);
    return !texts.has(block.text) && !(superseded && (!answers || calls.has(callSignature(answers))));
  });
}

const keepsStart = ({ before, after }: Swap): boolean =>
  after.block.text.length > SAME_START && before.block.text.startsWith(after.block.text.slice(0, SAME_START));

export interface ShrunkResults {
  count: number;
  calls: Quote[];
  stub?: Quote;
  media: string[];
}

/** Results that the model had, and that were emptied where they stood or, with `cutDown`, cut down to their start. */
export function findShrunkResults(input: DetectorInput, cutDown: boolean): Found<ShrunkResults>[] {
  const { step } = input;
  const { gone, swaps } = classifyRewrite(input);
  const reported = findLoss(step, 'compaction', 'messages-dropped');
  const media = reported ? [] : gone.filter(({ block }) => block.media && block.part === 'results');
  const emptied = swaps.filter((swap) => wasEmptied(swap) && !reported?.entryIds?.includes(swap.before.id));
  const cleared = emptied.length > 0 ? withoutCopies(emptied, input) : [];
  if (cleared.length === 0 && media.length === 0) return [];

  const [originals, stubs] = [cleared.map(({ before }) => before), cleared.map(({ after }) => after)];
  if (cutDown !== (cleared.length > 0 && cleared.every(keepsStart))) return [];
  const tokens = Math.max(0, sumTokens([...originals, ...media]) - sumTokens(stubs));
  const stub = stubs[0]?.block.text.trim() ?? '';
  const pictures = media.map(toLostMedia);
  const evidence = {
    count: originals.length,
    calls: quoteResults(originals.filter(({ block }) => block.kind === 'tool-result')),
    stub: isPlaceholder(stub) ? quote(stub) : undefined,
    media: pictures.map(({ text }) => text),
  };
  const lines = lostLines(originals, searchBlocks(toBlocks(step.prompt())));
  const lostItems = [...pictures, ...lines].slice(0, MAX_LOST_ITEMS);
  const entryIds = listEntryIds([...originals, ...media]);
  return [{ evidence, tokens, entryIds, replacementIds: listEntryIds(stubs), lostItems }];
}

export function wordShrunkResults(
  { count, calls, stub, media }: Unquoted<ShrunkResults>,
  verb: string,
  tokens = 0,
): Wording {
  const results = `${count === 1 ? 'the result' : `${count} results`} of ${listed(calls)}`;
  const what = calls.length > 0 ? results : plural(count, 'earlier message');
  return {
    message: prose(
      count > 0 && `The harness ${verb} ${what}, taking out ${plural(tokens, 'token')}.`,
      stub && `The model now sees ${quoted(stub)}.`,
      media.length > 0 && `The harness took ${listed(media)} out of an earlier result.`,
    ),
    remedy: 'If the agent still needs it, have it note the facts in its answer, or let the harness keep more results.',
    signature: `old results ${verb}`,
  };
}

export const resultCleared = defineDetector({
  kind: 'context-loss',
  cause: 'result-cleared',
  title: 'result cleared',
  needs: ['tool-results'],
  about: `An old tool result gave way to a placeholder, or lost its image. The result of the same call, or in the same
    place, is a stub or has shrunk by a fifth and by 200 characters or more. It is no loss if the prompt has a copy, or a
    later read that the stub points to.`,
  limits: 'The model may have had no more use for it.',
  detect: (input) => findShrunkResults(input, false),
  word: (evidence, { tokens }) => wordShrunkResults(evidence, 'cleared', tokens),
});
