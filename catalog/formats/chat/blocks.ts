import type { Block } from '../../../schemas/block.ts';
import {
  asMessage,
  callBlock,
  contentBlocks,
  resultBlocks,
  normaliseRole,
  sealedBlocks,
  signatureBlocks,
  textBlocks,
  withFields,
  withMarker,
  markedDefinition,
} from '../common/blocks.ts';
import { readCacheMarker } from '../common/cache-marker.ts';
import { type JsonObject, asObject, asObjects, asText, isObject, optionalText, without } from '../common/json.ts';
import { openAiPartBlocks } from '../common/openai-parts.ts';

const THINK_OPEN = '<think>';
const THINK_CLOSE = '</think>';
const CONTENT_FIELDS = [
  'role',
  'content',
  'refusal',
  'tool_call_id',
  'reasoning',
  'reasoning_content',
  'reasoning_text',
];

export function toolBlocks(value: unknown): Block[] {
  const tool = asObject(value);
  const type = optionalText(tool.type) ?? 'function';
  const inner = asObject(tool[type] ?? tool);
  const facts = {
    name: optionalText(inner.name) ?? type,
    description: optionalText(inner.description),
    serverSide: (type !== 'function' && type !== 'custom') || undefined,
  };
  return markedDefinition(tool, facts, type);
}

export function messageBlocks(value: unknown): Block[] {
  const message = typeof value === 'string' ? { content: value } : asObject(value);
  const blocks = asMessage(withMarker(blocksByRole(message), readCacheMarker(message.cache_control)), message.content);
  return withFields(blocks, without(message, ...CONTENT_FIELDS));
}

function blocksByRole(message: JsonObject): Block[] {
  if (message.role === 'assistant') return assistantBlocks(message);
  if (message.role !== 'tool' && message.role !== 'function') {
    return contentBlocks(normaliseRole(message.role), message.content, openAiPartBlocks);
  }
  const tool = { callId: optionalText(message.tool_call_id), name: optionalText(message.name) };
  return resultBlocks(message.role, tool, contentBlocks('tool', message.content, openAiPartBlocks));
}

function assistantBlocks(message: JsonObject): Block[] {
  const legacyCalls = isObject(message.function_call) ? [{ function: message.function_call }] : [];
  return [
    ...reasoningBlocks(message),
    ...contentBlocks('assistant', message.content, openAiPartBlocks).flatMap(splitThinking),
    ...textBlocks('assistant', asText(message.refusal), 'refusal'),
    ...[...asObjects(message.tool_calls), ...legacyCalls].flatMap(toolCallBlocks),
  ];
}

/** Servers name the field differently, and OpenRouter gives the same text under two names. */
function reasoningBlocks(message: JsonObject): Block[] {
  const details = asObjects(message.reasoning_details);
  const field = ['reasoning_content', 'reasoning', 'reasoning_text'].find((name) => optionalText(message[name]));
  const text = field ? asText(message[field]) : details.map((detail) => asText(detail.text ?? detail.summary)).join('');
  const seal = details.map((detail) => asText(detail.signature ?? detail.data)).join('');
  return sealedBlocks('reasoning', field ?? 'reasoning_details', text, seal || asText(message.reasoning_opaque));
}

/** Open models think aloud in tags at the start of their answer. */
export function splitThinking(block: Block): Block[] {
  const text = block.text.trimStart();
  if (block.kind !== 'text' || !text.startsWith(THINK_OPEN)) return [block];
  const close = text.indexOf(THINK_CLOSE);
  const thought = text.slice(THINK_OPEN.length, close < 0 ? undefined : close);
  const answer = close < 0 ? '' : text.slice(close + THINK_CLOSE.length);
  const blocks = [...sealedBlocks('reasoning', 'think', thought), ...textBlocks('assistant', answer)];
  return withMarker(blocks, block.cacheMarker);
}

function toolCallBlocks(call: JsonObject): Block[] {
  const { name, arguments: parameters, input } = asObject(call.function ?? call.custom);
  const block = callBlock('tool_call', { name: asText(name), callId: optionalText(call.id) }, parameters ?? input);
  const signature = asText(asObject(asObject(call.extra_content).google).thought_signature);
  return [...signatureBlocks('thought_signature', signature, block), block];
}
