import { groupBy } from '../../group-by.ts';
import { type JsonObject, asObject, asText, isObject, parseArguments } from '../common/json.ts';
import { mergeSplitUsage } from '../common/usage-reports.ts';

const PROMPT_FIELDS = ['inputTokens', 'cacheReadInputTokens', 'cacheWriteInputTokens'];

/** The events of a stream, in the shape of a plain response. Its usage comes last, after the stop reason. */
export function assembleResponse(events: JsonObject[]): JsonObject {
  const plain = events.find((event) => isObject(event.output));
  if (plain) return plain;
  const last = (name: string): JsonObject => asObject(events.findLast((event) => event[name])?.[name]);
  const content = piecesByBlock(events).map(assemblePart);
  const usage = events
    .map((event) => asObject(asObject(event.metadata).usage))
    .reduce((sum, report) => mergeSplitUsage(sum, report, PROMPT_FIELDS), {});
  return { ...last('messageStop'), ...last('metadata'), usage, output: { message: { content } } };
}

function piecesByBlock(events: JsonObject[]): JsonObject[][] {
  const pieces = events.flatMap((event) => {
    const { contentBlockIndex, start, delta } = asObject(event.contentBlockStart ?? event.contentBlockDelta);
    const piece = start ?? delta;
    return isObject(piece) ? { contentBlockIndex, piece } : [];
  });
  return [...groupBy(pieces, (each) => each.contentBlockIndex).values()].map((own) => own.map(({ piece }) => piece));
}

function assemblePart(pieces: JsonObject[]): JsonObject {
  const [first = {}] = pieces;
  const joined = (holder: string, field: string): string =>
    pieces.map((piece) => asText(asObject(piece[holder])[field])).join('');
  if (first.toolUse) {
    const input = joined('toolUse', 'input');
    return { toolUse: { ...asObject(first.toolUse), input: parseArguments(input) ?? input } };
  }
  if (first.toolResult) {
    const content = pieces.slice(1).flatMap((piece) => piece.toolResult);
    return { toolResult: { ...asObject(first.toolResult), content } };
  }
  if (!first.reasoningContent) return { text: pieces.map((piece) => asText(piece.text)).join('') };
  const signature = joined('reasoningContent', 'signature') || joined('reasoningContent', 'redactedContent');
  return { reasoningContent: { reasoningText: { text: joined('reasoningContent', 'text'), signature } } };
}
