import { hash } from 'node:crypto';
import type { Block, CacheMarker, Part, Role, ToolFacts } from '../../../schemas/block.ts';
import { merge } from '../../merge.ts';
import { readCacheMarker } from './cache-marker.ts';
import { type JsonObject, asText, isObject, optionalText, parseJson, toJson, without } from './json.ts';

type Draft = Omit<Block, 'key' | 'spelling' | 'part'> & { part?: Part };

const PART_OF_ROLE: Record<Role, Part> = { system: 'system', user: 'history', assistant: 'history', tool: 'results' };
const KEY_LENGTH = 22;
const BILLING_LINE = 'x-anthropic-billing-header:';
const OPAQUE_NAME = /^encrypted_|signature$/i;
const NOT_BASE64 = /[^\w+/=-]/;
const SHORTEST_BLOB = 256;
const LONGEST_FIELD = 64;

export function digest(...pieces: string[]): string {
  return hash('sha256', pieces.map((piece) => `${piece.length}:${piece}`).join(''), 'base64url').slice(0, KEY_LENGTH);
}

/** `identity` is what makes it this block and no other; `structure` is JSON whose key order has no meaning. */
export function makeBlock(draft: Draft, identity: string[], structure?: unknown): Block {
  const part = draft.part ?? PART_OF_ROLE[draft.role];
  const named = digest(draft.kind, draft.role, part, ...identity);
  if (structure === undefined) return merge(draft, { part, key: named, spelling: named });
  const key = digest(named, toJson(structure, { sortKeys: true }));
  return merge(draft, { part, key, spelling: digest(named, toJson(structure)) });
}

export function normaliseRole(wireRole: unknown): Role {
  if (wireRole === 'system' || wireRole === 'developer') return 'system';
  return wireRole === 'assistant' || wireRole === 'model' ? 'assistant' : 'user';
}

/** No block for an empty text. Harnesses trim an answer before they echo it, so its key ignores outer space. */
export function textBlocks(role: Role, text: string, wireType = 'text'): Block[] {
  const meaning = role === 'assistant' ? text.trim() : text;
  if (!meaning) return [];
  const incidental = role === 'system' && text.startsWith(BILLING_LINE) && !text.trimEnd().includes('\n');
  return [makeBlock({ kind: 'text', role, text, wireType, ...(incidental && { incidental }) }, [meaning])];
}

/** Reasoning or a server's summary. With no readable text, the ciphertext is all that tells one from another. */
export function sealedBlocks(kind: 'reasoning' | 'compaction', wireType: string, text: string, seal = ''): Block[] {
  const identity = text.trim() || seal;
  if (!identity) return [];
  return [makeBlock({ kind, role: 'assistant', text, wireType, opaqueLength: seal.length || undefined }, [identity])];
}

/**
 * A signature that rides on another block. It is a block of its own, so that its loss shows, and is known by its
 * bearer, since harnesses swap it for a placeholder on resume.
 */
export function signatureBlocks(wireType: string, signature: string, bearer: Block | undefined): Block[] {
  if (!signature) return [];
  const draft: Draft = { kind: 'reasoning', role: 'assistant', text: '', wireType, opaqueLength: signature.length };
  return [makeBlock(draft, [bearer?.key ?? signature])];
}

export function definitionBlock(definition: JsonObject, tool: ToolFacts, wireType: string): Block {
  const facts = {
    description: optionalText(definition.description),
    deferred: definition.defer_loading === true || undefined,
    ...tool,
  };
  const draft: Draft = { kind: 'tool-definition', role: 'system', part: 'tools', text: toJson(definition), wireType };
  return makeBlock({ ...draft, tool: facts }, [tool.group ?? ''], definition);
}

/** A definition that may carry Anthropic's `cache_control`, which is no part of it. */
export function markedDefinition(definition: JsonObject, tool: ToolFacts, wireType: string): Block[] {
  const block = definitionBlock(without(definition, 'cache_control'), tool, wireType);
  return withMarker([block], readCacheMarker(definition.cache_control));
}

/** How much a tool call's id says. Where ids are optional, harnesses invent them, and an echo would not match. */
export type Ids = 'real' | 'optional';

/** `input` is the arguments, parsed or as text. */
export function callBlock(wireType: string, tool: ToolFacts, input: unknown, ids: Ids = 'real'): Block {
  const given = input === '' ? {} : (input ?? {});
  const text = typeof given === 'string' ? given : toJson(given, { numbersAsWritten: true });
  const structure = typeof given === 'string' ? (parseJson(given) ?? given) : given;
  const draft: Draft = { kind: 'tool-call', role: 'assistant', text, wireType, tool };
  return makeBlock(draft, [tool.name ?? '', ids === 'real' ? (tool.callId ?? '') : ''], withoutDefaults(structure));
}

/** Harnesses fill in the optional arguments that the model left out, as `false` or `null`, before they echo a call. */
function withoutDefaults(input: unknown): unknown {
  if (!isObject(input)) return input;
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value !== false && value !== null));
}

/** A result's texts become one block, which whatever else it holds follows. */
export function resultBlocks(wireType: string, tool: ToolFacts, content: Block[], ids: Ids = 'real'): Block[] {
  const texts = content.filter(isReadable);
  const text = texts.map((block) => block.text).join('\n');
  const opaqueLength = texts.reduce((sum, block) => sum + (block.opaqueLength ?? 0), 0) || undefined;
  const owner = ids === 'real' ? (tool.callId ?? tool.name ?? '') : (tool.name ?? '');
  const draft: Draft = { kind: 'tool-result', role: 'tool', text, wireType, tool, opaqueLength };
  const spelling = digest(owner, ...texts.map((block) => block.spelling));
  const result = makeBlock(draft, [owner, ...texts.map((block) => block.key)]);
  const attachments = content
    .filter((block) => !isReadable(block))
    .map(({ cacheMarker, ...block }) =>
      makeBlock({ ...block, tool: { callId: tool.callId, name: tool.name } }, [owner, block.key]),
    );
  const marker = content.findLast((block) => block.cacheMarker)?.cacheMarker;
  return withMarker([merge(result, { spelling }), ...attachments], marker);
}

function isReadable(block: Block): boolean {
  return block.kind === 'text' || block.kind === 'unknown';
}

function isOpaque(name: string, value: string): boolean {
  if (OPAQUE_NAME.test(name)) return true;
  return value.length >= SHORTEST_BLOB && (value.startsWith('data:') || !NOT_BASE64.test(value));
}

/** Anything that we have no reader for, kept as its JSON less blobs and the nulls that SDKs add and drop. */
export function unknownBlock(role: Role, wireType: string, value: unknown): Block {
  let opaqueLength = 0;
  const hides = (name: string, field: unknown): boolean => {
    const opaque = typeof field === 'string' && isOpaque(name, field);
    if (opaque) opaqueLength += asText(field).length;
    return opaque || field === null;
  };
  const text = toJson(value, { hides });
  const draft: Draft = { kind: 'unknown', role, text, wireType, opaqueLength: opaqueLength || undefined };
  return makeBlock(draft, [String(opaqueLength)], parseJson(text));
}

/** A marker covers everything up to the end of what it is on. */
export function withMarker(blocks: Block[], cacheMarker: CacheMarker | undefined): Block[] {
  const last = blocks.at(-1);
  return cacheMarker && last ? blocks.with(-1, merge(last, { cacheMarker })) : blocks;
}

export function asMessage(blocks: Block[], content?: unknown): Block[] {
  const bare = typeof content === 'string' ? blocks.map((block) => merge(block, { bareString: true })) : blocks;
  return bare[0] ? bare.with(0, merge(bare[0], { opensMessage: true })) : bare;
}

/** Notes a message's other short fields, such as `phase` or `name`, on its first block. The model may be shown them. */
export function withFields(blocks: Block[], others: JsonObject): Block[] {
  const isShort = (value: unknown): boolean => typeof value === 'string' && value.length <= LONGEST_FIELD;
  const fields = Object.entries(others).flatMap(([name, value]) => (isShort(value) ? `${name}: ${asText(value)}` : []));
  return blocks[0] && fields.length > 0
    ? blocks.with(0, merge(blocks[0], { fields: fields.sort().join(', ') }))
    : blocks;
}

/** Reads content that is a string, one part or a list of parts. */
export function contentBlocks(
  role: Role,
  content: unknown,
  readPart: (role: Role, part: JsonObject) => Block[],
): Block[] {
  return [content].flat().flatMap((part: unknown) => {
    if (part === undefined || part === null) return [];
    if (isObject(part)) return readPart(role, part);
    return textBlocks(role, typeof part === 'string' ? part : toJson(part));
  });
}
