import { plural } from '../../../../catalog/format.ts';
import { findSections } from '../../../../catalog/harnesses/index.ts';
import type { Block } from '../../../../schemas/block.ts';
import type { Quote } from '../../../../schemas/finding.ts';
import type { Entry } from '../../../../schemas/run.ts';
import { findInventedRules } from '../../statements/invented.ts';
import { defineDetector, quote, type DetectorInput, type Found, type Unquoted } from '../define.ts';
import { classifyRewrite, isConversation, listEntryIds, sumTokens } from '../shared/history-rewrite.ts';
import { followsServerCompaction } from '../shared/losses.ts';
import { stoppedAtCap } from '../shared/stop-reason.ts';
import { listed, prose, quoted } from '../shared/wording.ts';
import { compareWithRemains, pickHeadline, toBlocks, wordHeadline } from './lost.ts';
import type { Comparison, LostHeadline } from './lost.ts';
import { findInstructionSections, type InstructionSection } from './sources.ts';
import { findSummaries, findSummariser } from './summary.ts';

const MAX_SKILLS_NAMED = 5;
/** Harnesses keep the latest messages beside a summary, up to about this share of the history. */
const KEPT_SHARE = 0.3;

const isServerSummary = ({ kind }: Block): boolean => kind === 'compaction';
const isHistory = ({ block }: Entry): boolean => block.part === 'history' || block.part === 'results';

/** The turn after the thread's previous call, which only the summariser was shown. Its last entry is the order to sum up. */
function seenOnlyBySummariser(input: DetectorInput): Entry[] {
  const summariser = findSummariser(input);
  if (!summariser || summariser.call.previousCallId !== input.previous?.call.id) return [];
  return summariser.change.added.slice(0, -1).filter(isConversation);
}

function listInventedRules(input: DetectorInput, { gone, remaining, summaries = [] }: Comparison): string[] {
  // A rule may come from instructions that the source does not show.
  if (input.step.call.lacks?.includes('system-prompt')) return [];
  // The summariser's own answer has none of the rules that the harness wraps it in.
  const answer = findSummariser(input)?.output.filter(({ kind }) => kind === 'text') ?? [];
  const earlier = new Set(input.previous?.prompt().map(({ block }) => block.key));
  const written = summaries
    .filter(({ key }) => !earlier.has(key))
    .map((block) => {
      const section = findSections(block).find(({ kind }) => kind === 'summary');
      return block.text.slice(section?.start, section?.end);
    });
  const origin = toBlocks([...gone, ...remaining]).filter((block) => !summaries.includes(block));
  const isOwn = (rule: string): boolean => answer.length === 0 || answer.some(({ text }) => text.includes(rule));
  return findInventedRules(written.join('\n'), origin).filter(isOwn);
}

/** The instruction files and skill lists that stood among the messages, and did not come again. */
function listUnsent(
  { step }: DetectorInput,
  { gone, remaining }: Comparison,
): (InstructionSection & { entryId: number })[] {
  if (step.call.lacks?.includes('system-prompt')) return [];
  const sent = new Set(toBlocks(remaining).flatMap((block) => findInstructionSections(block).map(({ name }) => name)));
  return gone
    .flatMap(({ id, block }) => findInstructionSections(block).map((section) => ({ ...section, entryId: id })))
    .filter(({ name }) => !sent.has(name));
}

function findHidden({ step }: DetectorInput, { gone }: Comparison): Comparison['isHidden'] {
  if (!step.call.lacks?.includes('kept-messages')) return undefined;
  let room = KEPT_SHARE * sumTokens(gone);
  const latest = new Set(gone.toReversed().flatMap(({ id, tokens }) => ((room -= tokens) >= 0 ? id : [])));
  return (entryId) => latest.has(entryId);
}

interface Evidence {
  lost?: LostHeadline;
  /** Standing statements that came through, and those whose fate cannot be told. */
  kept: number;
  unknown: number;
  /** In a run that keeps no content, some of what went was no longer in memory. */
  unchecked?: true;
  skills: Quote[];
  inventedRules: Quote[];
}

function lacksEarlierText({ run, step }: DetectorInput, { gone }: Comparison): boolean {
  if (step.call.content !== 'none') return false;
  const earlier = run.steps.slice(0, -1).flatMap(({ findings }) => findings('context-loss', 'compaction'));
  return gone.some(({ block }) => block.textNotKept) || earlier.some(({ keptItems }) => !keptItems);
}

function report(input: DetectorInput, comparison: Comparison, replaced: Entry[], summaries: Entry[]): Found<Evidence> {
  const unreadable = comparison.summaries?.some((block) => isServerSummary(block) && block.text === '');
  const isHidden = unreadable ? () => true : findHidden(input, comparison);
  const unsent = listUnsent(input, comparison);
  const files = unreadable ? [] : unsent.filter(({ isSkillList }) => !isSkillList);
  const items = compareWithRemains(input, { ...comparison, isHidden }, files);
  const unchecked = lacksEarlierText(input, comparison) || undefined;
  const invented = unreadable || unchecked ? [] : listInventedRules(input, comparison);
  const summariser = findSummariser(input);
  const summaryCut = !!summariser && stoppedAtCap(summariser.call);

  const standing = input.step.call.role === 'subagent' ? [] : items.keptItems.filter((item) => item.standing);
  const unknown = standing.filter(({ fate }) => fate === 'unknown').length;
  const skills = unsent.flatMap(({ isSkillList, text }) => (isSkillList && text.match(/(?<=^\s*- )[\w:.-]+/gm)) || []);
  const evidence = {
    lost: pickHeadline(items.lostItems),
    kept: standing.length - unknown,
    unknown,
    unchecked,
    skills: skills.slice(0, MAX_SKILLS_NAMED).map((name) => quote(name, 'a skill')),
    inventedRules: invented.map((rule) => quote(rule)),
  };
  return {
    evidence,
    tokens: sumTokens(replaced.filter(isHistory)),
    entryIds: listEntryIds(replaced),
    replacementIds: listEntryIds(summaries),
    ...items,
    ...(invented.length > 0 && { invented }),
    ...(unreadable && { unreadable }),
    ...(summaryCut && { summaryCut }),
    ...(!evidence.lost && !unchecked && !summaryCut && invented.length + skills.length === 0 && { harmless: true }),
  };
}

function wordOutcome({ lost, kept, unknown, unchecked }: Unquoted<Evidence>): string {
  if (lost) return `Not found in it: ${wordHeadline(lost)}.`;
  if (unchecked) return 'What it lost cannot be told, since the earlier text was not kept.';
  if (unknown > 0) return `Whether ${plural(unknown, 'instruction')} of yours came through cannot be told.`;
  if (kept === 0) return 'No instruction of yours was found to be missing.';
  return kept === 1 ? 'Your one instruction came through.' : `All ${kept} of your instructions came through.`;
}

/** The server summed up the history in the course of this call, and answered from the summary. */
function detectOnServer(input: DetectorInput): Found<Evidence> | undefined {
  const { step } = input;
  const summaries = step.output.filter(isServerSummary);
  if (summaries.length === 0 || step.call.request.asksCompaction) return undefined;
  const prompt = step.prompt();
  const since = Math.max(
    0,
    prompt.findLastIndex(({ block }) => isServerSummary(block)),
  );
  const gone = prompt.slice(since).filter(isHistory);
  const remaining = prompt.filter((entry) => !isHistory(entry));
  return report(input, { gone, remaining, summaries }, gone, []);
}

export const compaction = defineDetector<Evidence>({
  kind: 'context-loss',
  cause: 'compaction',
  title: 'compaction',
  about: `A summary took the place of the history, and the finding lists [what it lost](#what-a-compaction-lost).
    Messages vanished, and a new text repeats a summariser's answer, is marked or announced as a summary, or is long and
    stands where they stood. A summary that the server makes is reported on the call that made it.`,
  limits: "A short summary, written out of the proxy's sight and not announced, shows as `messages-dropped`.",
  detect(input) {
    if (followsServerCompaction(input)) return undefined;
    const { step, previous } = input;
    const { gone, swaps, arrivals } = classifyRewrite(input);
    const opaque = previous && step.call.relation !== 'fork' && arrivals.some(({ block }) => isServerSummary(block));
    if (!opaque && !gone.some(isConversation)) return detectOnServer(input);
    const summaries = findSummaries(input);
    if (summaries.length === 0) return detectOnServer(input);
    const rewritten = swaps.filter(({ after }) => summaries.includes(after)).map(({ before }) => before);
    const replaced = [...gone, ...rewritten].filter(({ block }) => block.part !== 'tools');
    const comparison = {
      gone: [...replaced, ...seenOnlyBySummariser(input)],
      remaining: step.prompt(),
      summaries: toBlocks(summaries),
    };
    return report(input, comparison, replaced, summaries);
  },
  word(evidence, { tokens = 0, unreadable, summaryCut, harmless }) {
    const { lost, unknown, skills, inventedRules: rules } = evidence;
    const message = prose(
      `Compaction replaced ${plural(tokens, 'token')} of history with ${unreadable ? 'an encrypted' : 'a'} summary.`,
      summaryCut && 'The summary stopped at the output cap, so its end is missing.',
      wordOutcome(evidence),
      skills.length > 0 && `The list of skills, with ${listed(skills)}, was not sent again.`,
      rules[0] && `It states ${plural(rules.length, 'rule')} with no source in the history: ${quoted(rules[0])}.`,
    );
    const remedy = prose(
      (lost ?? evidence.unchecked ?? unknown > 0) &&
        'Paste back what still matters, and keep lasting rules in an instruction file.',
      summaryCut && 'Raise the output cap of the call that writes the summary.',
      skills.length > 0 && 'Name a skill when you want it used.',
      rules.length > 0 && 'Tell the agent if a rule is not yours.',
    );
    const signature = harmless
      ? 'a harmless compaction'
      : `a compaction that ${lost ? 'lost instructions' : evidence.unchecked ? 'could not be checked' : 'went wrong'}`;
    return { message, remedy: remedy || 'Nothing to paste back.', signature };
  },
});
