import { plural } from '../../../../catalog/format.ts';
import { typedPromptText } from '../../../../catalog/harnesses/index.ts';
import type { Quote } from '../../../../schemas/finding.ts';
import type { Entry, Step } from '../../../../schemas/run.ts';
import { defineDetector, type DetectorInput } from '../define.ts';
import { classifyRewrite, isConversation, listEntryIds, sumTokens } from '../shared/history-rewrite.ts';
import { findLoss, followsServerCompaction } from '../shared/losses.ts';
import { quoteResults } from '../shared/tool-calls.ts';
import { listed, prose } from '../shared/wording.ts';
import { compareWithRemains, pickHeadline, toLostMedia, wordHeadline, type LostHeadline } from './lost.ts';
import { isPlaceholder } from './markers.ts';
import { findOrphanResults, findWithdrawnResults, quoteOrphans, wordOrphans } from './result-missing.ts';
import { isSwappedRetrieval } from './retrieval.ts';
import { findUnsentAnswer, wordUnsentAnswer, type UnsentAnswer } from './unsent-answer.ts';

const OPENING_LENGTH = 24;
const MAX_SEARCHED = 200;
const WRAPPED = /^<([\w-]{1,40})[ >][^]*<\/\1>$|^\[[^]*\]$/;

const openingWords = ({ block }: Entry): string =>
  block.text
    .slice(0, 4 * OPENING_LENGTH)
    .replace(/\d+/g, '')
    .slice(0, OPENING_LENGTH);
const isText = ({ block }: Entry): boolean => block.kind === 'text';

/** A user text that stands last, right after a tool's result, where harnesses put their notes. */
function findClosingNote(step: Step | undefined): Entry | undefined {
  const [before, last] = step?.prompt().slice(-2) ?? [];
  return before?.block.part === 'results' && last?.block.role === 'user' ? last : undefined;
}

/** Leaves out texts that were merged into another message, and the state that a harness sends afresh at each step. */
function withoutResent(gone: Entry[], arrivals: readonly Entry[]): Entry[] {
  const texts = arrivals.filter(isText);
  if (gone.length > MAX_SEARCHED) return gone;
  const lostAnswer = gone.some(({ block }) => block.role === 'assistant');
  return gone.filter((entry) => {
    if (!isText(entry)) return true;
    const { role, text } = entry.block;
    const wording = role === 'user' ? typedPromptText(entry.block) : text.replace(/<think>[^]*<\/think>/, '').trim();
    if (texts.some(({ block }) => block.text.includes(wording))) return false;
    const isRefreshed = texts.some((other) => other.block.role === role && openingWords(other) === openingWords(entry));
    return lostAnswer || !(isRefreshed || WRAPPED.test(wording));
  });
}

/** The user's prompts that were shortened in place to under half. Tool output in a user message is `result-cleared`. */
function findShrunkPrompts(input: DetectorInput): Entry[] {
  return classifyRewrite(input)
    .swaps.filter(({ before, after }) => {
      if (!isText(before) || isPlaceholder(after.block.text)) return false;
      return typedPromptText(after.block).length < typedPromptText(before.block).length / 2;
    })
    .map(({ before }) => before);
}

function countMessages(dropped: Entry[]): Record<string, number> {
  return {
    'user message': dropped.filter((entry) => isText(entry) && entry.block.role === 'user').length,
    answer: dropped.filter((entry) => isText(entry) && entry.block.role === 'assistant').length,
    'tool call': dropped.filter(({ block }) => block.kind === 'tool-call').length,
    attachment: dropped.filter(({ block }) => block.media).length,
  };
}

interface DroppedMessages {
  total: number;
  counts: Record<string, number>;
  onlyMedia: string[] | false;
  lost: LostHeadline | undefined;
  results: Quote[];
  orphans: ReturnType<typeof quoteOrphans>;
}

export const messagesDropped = defineDetector<DroppedMessages | UnsentAnswer>({
  kind: 'context-loss',
  cause: 'messages-dropped',
  title: 'messages dropped',
  about: `Messages, or an image among them, left with no summary, as in a sliding window. They are in neither this prompt
    nor a merged message. Each new drop is a new finding. A reply that never enters the history is reported once in a
    thread. Reminders, state that is sent afresh at each step, and retrieved text that gives way to the next question's do
    not count.`,
  limits: "A harness's own note, with no tags and no successor, passes for the user's.",
  detect(input) {
    if (followsServerCompaction(input)) return [];
    const { step } = input;
    const { gone, arrivals, swaps } = classifyRewrite(input);
    if (findLoss(step, 'compaction')) return [];
    if (!gone.some(isConversation) && swaps.length === 0) return findUnsentAnswer(input);
    const [orphans, unanswered] = [findOrphanResults(input), findWithdrawnResults(input)];
    const renewed = findClosingNote(step) && findClosingNote(input.previous);
    const vanished = withoutResent(
      gone.filter((entry) => isConversation(entry) && entry.id !== renewed?.id),
      arrivals,
    );
    const shrunk = findShrunkPrompts(input);
    const dropped = [...vanished, ...shrunk];
    // Other causes cover these: `result-missing` a call or result with no partner, and `result-cleared` a result's
    // image.
    const isHalf = (entry: Entry): boolean =>
      unanswered.includes(entry) ||
      (orphans.length > 0 && entry.block.role === 'assistant') ||
      entry.block.part === 'results';
    if (dropped.every(isHalf) || isSwappedRetrieval(input, dropped)) return [];

    const all = [...gone.filter(({ block }) => block.part !== 'tools'), ...shrunk];
    const items = compareWithRemains(input, { gone: all, remaining: step.prompt() });
    if (vanished.length === 0 && !items.lostItems.some(({ standing }) => standing)) return [];
    const evidence = {
      total: dropped.length,
      counts: countMessages(dropped),
      onlyMedia: dropped.every(({ block }) => block.media) && dropped.map((entry) => toLostMedia(entry).text),
      lost: pickHeadline(items.lostItems),
      results: quoteResults(dropped.filter(({ block }) => block.kind === 'tool-result')),
      orphans: quoteOrphans(orphans),
    };
    const replacementIds = listEntryIds([
      ...arrivals.filter((entry) => isText(entry) && isPlaceholder(entry.block.text)),
      ...swaps.filter(({ before }) => shrunk.includes(before)).map(({ after }) => after),
    ]);
    return { evidence, tokens: sumTokens(all), entryIds: listEntryIds(all), replacementIds, ...items };
  },
  word(evidence, { tokens = 0 }) {
    if ('unsent' in evidence) return wordUnsentAnswer(evidence);
    const { total, counts, onlyMedia, lost, results, orphans } = evidence;
    const kinds = Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? plural(count, noun) : []));
    const what = listed(onlyMedia || kinds) || plural(total, 'message');
    return {
      message: prose(
        `The harness dropped ${what} (${plural(tokens, 'token')}) from the history, with no summary.`,
        !onlyMedia && lost && `No longer in the prompt: ${wordHeadline(lost)}.`,
        results.length > 0 && `With them went the output of ${listed(results)}.`,
        wordOrphans(orphans),
      ),
      remedy: onlyMedia
        ? 'Attach it again if the agent still needs it; a path or a stub shows the model nothing.'
        : 'Paste back what still matters. Have the harness summarise old turns, or keep user messages, when it trims.',
      signature: onlyMedia ? 'an attachment dropped from the history' : 'messages dropped from the history',
    };
  },
});
