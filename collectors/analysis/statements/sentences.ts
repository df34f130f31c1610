export const MAX_SENTENCE_LENGTH = 300;
const BULLET = /^(?:[-*+•・>]\s+|\d{1,3}[.)]\s+|#{1,6}\s+)+/;
const ABBREVIATION = /(?:^|[\s(])(?:e\.g|i\.e|vs|cf|approx|incl|bzw|ca|ggf|inkl|Nr|Dr|Mrs?|z|z\.B|B|d\.h)\.$/;
const BREAK = /(?<=[.!?]["')”*]{0,2})\s+|(?<=[。！？])(?![」』）])/u;
const ORDINAL = /(?:^|\s)(?:am|zum|dem|den|der|vom|ab|jeden) \d{1,2}\.$/i;
const HEADING = /^#{1,6} |[:：]\**$|^<[^ ]*>$|^\*\*[^*]+\*\*$/;
const MAX_HEADING_LENGTH = 60;
const WRAPPED_WIDTH = 60;

export interface Sentence {
  /** As first written. */
  text: string;
  /** Sentences of one paragraph or list item share a line. */
  line: number;
  /** It stood in a fenced block. */
  fenced: boolean;
  /** The nearest heading above it. */
  heading: string;
  isHeading: boolean;
}

/** V8 keeps a slice of a text with any wide character at two bytes each, and Unicode patterns are slow on that. */
const narrow = (text: string): string =>
  /[\u0100-\uffff]/.test(text) ? text : Buffer.from(text, 'latin1').toString('latin1');

/** Lines, with those that were only wrapped to fit a margin joined again. */
function splitParagraphs(text: string): string[] {
  const paragraphs: string[][] = [];
  let before = '';
  for (const raw of text.split('\n')) {
    const line = raw.trim();
    const wrapped =
      before.length >= WRAPPED_WIDTH && /[\p{L},]$/u.test(before.slice(-1)) && /^\p{Ll}+[ ,.]/u.test(line);
    if (wrapped) paragraphs.at(-1)?.push(line);
    else if (line) paragraphs.push([line]);
    before = line;
  }
  return paragraphs.map((lines) => narrow(lines.join(' ')));
}

/** Cuts at punctuation if it can, so that no part of a long sentence is left out. */
function fitted(sentence: string): string[] {
  const pieces: string[] = [];
  let start = 0;
  while (sentence.length - start > MAX_SENTENCE_LENGTH) {
    const head = sentence.slice(start, start + MAX_SENTENCE_LENGTH);
    const stops = ['; ', ', ', '、', '，', ' '].map((mark) => head.lastIndexOf(mark) + 1);
    const length = stops.find((stop) => stop > MAX_SENTENCE_LENGTH / 3) ?? head.replace(/\p{Cs}$/u, '').length;
    pieces.push(head.slice(0, length));
    start += length;
  }
  return [...pieces, sentence.slice(start)].map((piece) => piece.trim()).filter(Boolean);
}

function split(paragraph: string): string[] {
  const sentences: string[][] = [];
  let ending = '';
  for (const piece of paragraph.replace(BULLET, '').split(BREAK)) {
    if (ABBREVIATION.test(ending) || ORDINAL.test(ending)) sentences.at(-1)?.push(piece);
    else sentences.push([piece]);
    ending = piece.slice(-12);
  }
  return sentences.flatMap((pieces) => fitted(pieces.join(' ')));
}

export function splitSentences(text: string): Sentence[] {
  let [fenced, heading] = [false, ''];
  return splitParagraphs(text).flatMap((paragraph, line) => {
    if (paragraph.startsWith('```')) {
      if (!paragraph.includes('```', 3)) fenced = !fenced;
      return [];
    }
    const isHeading = !fenced && paragraph.length <= MAX_HEADING_LENGTH && HEADING.test(paragraph);
    if (isHeading) heading = paragraph;
    // A heading may be a rule itself, but a bare tag says nothing.
    if (/^<[^ ]*>$/.test(paragraph)) return [];
    return split(paragraph).map((sentence) => ({ text: sentence, line, fenced, heading, isHeading }));
  });
}
