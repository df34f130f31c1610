import type { Block, Role } from '../../../schemas/block.ts';
import {
  asMessage,
  callBlock,
  contentBlocks,
  definitionBlock,
  makeBlock,
  resultBlocks,
  normaliseRole,
  sealedBlocks,
  textBlocks,
  unknownBlock,
  withMarker,
  markedDefinition,
} from '../common/blocks.ts';
import { readCacheMarker } from '../common/cache-marker.ts';
import { type JsonObject, asObject, asObjects, asText, optionalText, without } from '../common/json.ts';
import { mediaBlock } from '../common/media.ts';

const SERVER_TOOL = /^(web_search|web_fetch|code_execution|tool_search|advisor|mcp_toolset)/;

export function toolBlocks(value: unknown): Block[] {
  const tool = asObject(value);
  const type = optionalText(tool.type) ?? 'custom';
  const group = optionalText(tool.mcp_server_name);
  const facts = { name: optionalText(tool.name) ?? type, group, serverSide: SERVER_TOOL.test(type) || undefined };
  return markedDefinition(tool, facts, type);
}

export function systemBlocks(content: unknown): Block[] {
  const blocks = contentBlocks('system', content, partBlocks);
  return typeof content === 'string' ? asMessage(blocks, content) : blocks;
}

export function messageBlocks(value: unknown): Block[] {
  const { role, content } = asObject(value);
  return asMessage(contentBlocks(normaliseRole(role), content, partBlocks), content);
}

function partBlocks(role: Role, part: JsonObject): Block[] {
  const control = part.cache_control ?? asObjects(part.content).findLast((inner) => inner.cache_control)?.cache_control;
  return withMarker(unmarkedBlocks(role, part), readCacheMarker(control));
}

function unmarkedBlocks(role: Role, part: JsonObject): Block[] {
  const type = asText(part.type);
  if (type.endsWith('tool_use')) return [toolCall(type, part)];
  if (type.endsWith('tool_result')) return toolResult(type, part);
  switch (type) {
    case 'thinking':
      return sealedBlocks('reasoning', type, asText(part.thinking), asText(part.signature));
    case 'redacted_thinking':
      return sealedBlocks('reasoning', type, '', asText(part.data));
    case 'compaction':
      return sealedBlocks('compaction', type, asText(part.content), asText(part.encrypted_content));
    case 'tool_addition':
      return [toolAddition(part)];
    default:
      return leafBlocks(role, part);
  }
}

/** What a result can hold as well as a message. */
function leafBlocks(role: Role, part: JsonObject): Block[] {
  const type = asText(part.type);
  if (type === 'text') return textBlocks(role, asText(part.text));
  if (type === 'image' || type === 'document') return [attachment(role, type, asObject(part.source))];
  return [unknownBlock(role, type, without(part, 'cache_control'))];
}

function attachment(role: Role, kind: 'image' | 'document', source: JsonObject): Block {
  const mediaType = optionalText(source.media_type);
  if (source.type === 'text' || source.type === 'content') {
    const pieces = asObjects(source.content).map((piece) => asText(piece.text));
    const text = optionalText(source.data ?? source.content) ?? pieces.join('\n');
    return makeBlock({ kind, role, text, wireType: kind, media: { mediaType, bytes: Buffer.byteLength(text) } }, [
      text,
    ]);
  }
  const reference = optionalText(source.url ?? source.file_id);
  return mediaBlock(role, kind, { kind, mediaType, base64: optionalText(source.data), reference });
}

function toolCall(type: string, part: JsonObject): Block {
  const tool = {
    name: asText(part.name),
    callId: optionalText(part.id),
    group: optionalText(part.server_name),
    serverSide: type !== 'tool_use' || undefined,
  };
  return callBlock(type, tool, part.input);
}

function toolResult(type: string, part: JsonObject): Block[] {
  const inner = asObject(part.content);
  const loads = asObjects(inner.tool_references ?? part.content)
    .filter((piece) => piece.type === 'tool_reference')
    .map((piece) => asText(piece.tool_name));
  const tool = {
    callId: optionalText(part.tool_use_id),
    isError: part.is_error === true || asText(inner.type).endsWith('_error') || undefined,
    loads: loads.length > 0 ? loads : undefined,
    serverSide: type !== 'tool_result' || undefined,
  };
  return resultBlocks(type, tool, contentBlocks('tool', part.content, leafBlocks));
}

/** It names a deferred tool, or brings a definition of its own. */
function toolAddition(part: JsonObject): Block {
  const tool = asObject(part.tool);
  const name = asText(tool.name);
  if (tool.type !== 'tool_reference') return definitionBlock(tool, { name }, 'tool_addition');
  return { ...unknownBlock('system', 'tool_addition', without(part, 'cache_control')), tool: { loads: [name] } };
}
