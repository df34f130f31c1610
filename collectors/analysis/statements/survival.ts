// Whether a statement is still in the prompt: word for word, or as one passage that has enough of its telling words.
import { memoise } from '../../../catalog/memoise.ts';
import { hasCue, toGist } from './cues.ts';
import type { Remains, Survival } from './judge.ts';
import { matchAny } from './languages/index.ts';
import { findMentions, findMissingDetail } from './missing-detail.ts';
import { matchTerms, PassageIndex } from './passage-index.ts';
import { splitPassages, type Passage } from './passages.ts';
import { findTerms, keepSpecific, type Term } from './terms.ts';

/** The share of a statement's weight that a passage of a short summary must have. */
const REWORDED = 0.3;
/** Added to the share needed each time that the summary's length doubles, since a long one matches more by chance. */
const CHANCE = 0.05;
const SHORT_SUMMARY = 25;
/** Of a long sentence, a summary keeps only a few words, so no more weight than this is looked for. */
const AMPLE_WEIGHT = 5;
const NEIGHBOUR = 0.5;
const REPEATED = 0.8;
const WORTH_SHOWING = 0.2;

const REASON = new RegExp(
  String.raw`,? (?:${matchAny('reason')}) | \((?=[^()]*\)\W*$)|, (?=(?:it|they|we|i|that|there|the)\b)`,
  'i',
);
const SECOND_STATEMENT = new RegExp(
  String.raw`(?:[;；]\s?|(?:, |[、，])(?=${matchAny('joiner')})| (?=and (?:never|always|don't|do not|no|please) ))` +
    // What opens with a pronoun leans on what came before.
    String.raw`(?!\s?(?:and |but )?(?:it|that|this|they|there|otherwise)\b)`,
);

interface Match {
  passage: Passage;
  /** The share of the statement's weight that the passage has. */
  share: number;
}

/** Some texts, ready to be searched. */
class Search {
  readonly #index: PassageIndex;
  readonly size: number;

  constructor(texts: readonly string[]) {
    const passages = texts.flatMap(splitPassages);
    this.#index = new PassageIndex(passages);
    this.size = passages.length;
  }

  /** The nearest passages, the best first. A word tells less if other statements have it too, or the text has it everywhere. */
  match(terms: Term[], said: PassageIndex): Match[] {
    const weights = terms.map(
      (term) =>
        term.weight / Math.max(1, said.countHolders(term)) ** 0.5 / Math.max(1, this.#index.countHolders(term)) ** 0.25,
    );
    // The extra weight keeps a single word from settling it.
    const total = Math.min(
      AMPLE_WEIGHT,
      weights.reduce((sum, weight) => sum + weight, 0.75),
    );
    const matches = this.#index.findNearest(terms).map((passage) => {
      const [own, near] = [matchTerms([passage], terms), matchTerms(passage.neighbours, terms)];
      const found = weights.map((weight, at) => weight * Math.max(own[at] ?? 0, NEIGHBOUR * (near[at] ?? 0)));
      return { passage, share: found.reduce((sum, weight) => sum + weight, 0) / total };
    });
    return matches.sort((a, b) => b.share - a.share);
  }
}

// One loss is searched for several kinds of statement, and many need no more than the first of these.
const listGists = memoise(({ summary, others }: Remains) => [summary, ...others].map(toGist));
const searchSummary = memoise(({ summary }: Remains) => ({
  search: new Search([summary]),
  mentions: findMentions(summary),
}));
const searchOthers = memoise(({ others }: Remains) => new Search(others));

function judgePart(text: string, remains: Remains, said: PassageIndex): Survival {
  const { search, mentions } = searchSummary(remains);
  // A summary may keep a rule and leave out the reason for it.
  const [rule = text] = text.split(REASON);
  const core = keepSpecific(findTerms(rule)).length >= 2 ? rule : text;
  const matches = [...new Set([text, core])].flatMap((each) => search.match(findTerms(each), said));
  const [best] = matches.sort((a, b) => b.share - a.share);
  const enough = REWORDED + CHANCE * Math.max(0, Math.log2(search.size / SHORT_SUMMARY));
  if (!best || best.share < enough) {
    return { fate: 'not-found', ...(best && best.share >= WORTH_SHOWING && { closest: best.passage.text }) };
  }
  const missing = findMissingDetail(core, best.passage, mentions);
  const whole = matches.find(
    ({ passage, share }) => share >= Math.max(enough, 0.8 * best.share) && !findMissingDetail(core, passage, mentions),
  );
  return whole
    ? { fate: 'reworded', closest: whole.passage.text }
    : { fate: 'not-found', closest: best.passage.text, missing };
}

function judgeRewording(text: string, remains: Remains, said: PassageIndex): Survival {
  const parts = text
    .split(SECOND_STATEMENT)
    .filter((part) => keepSpecific(findTerms(part)).length >= (hasCue(part, 'rule') ? 1 : 2));
  const whole = judgePart(text, remains, said);
  if (parts.length < 2) return whole;
  const verdicts = parts.map((part) => ({ ...judgePart(part, remains, said), part }));
  const lost = verdicts.filter(({ fate, closest, missing }) => fate === 'not-found' && (missing ?? !closest));
  return lost.length === 1 && verdicts.some(({ fate }) => fate === 'reworded') ? (lost[0] ?? whole) : whole;
}

export function judgeSurvival(statements: readonly string[], remains: Remains): Survival[] {
  const said = new PassageIndex(statements.flatMap(splitPassages));
  return statements.map((text) => {
    const gist = toGist(text);
    if (listGists(remains).some((each) => each.includes(gist))) return { fate: 'quoted' };
    const [verdict, terms] = [judgeRewording(text, remains, said), findTerms(text)];
    const needed = REPEATED * Math.max(3, terms.length);
    if (verdict.fate === 'reworded' || terms.length < needed) return verdict;
    const [near] = searchOthers(remains).match(terms, said);
    const isRepeated = near && matchTerms([near.passage], terms).filter(Boolean).length >= needed;
    return isRepeated && !findMissingDetail(text, near.passage, findMentions(''))
      ? { fate: 'reworded', closest: near.passage.text }
      : verdict;
  });
}
