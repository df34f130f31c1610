import type { RequestFacts, ResponseFacts, ServerEdit } from '../../../schemas/reading.ts';
import { asMessage, textBlocks } from '../common/blocks.ts';
import { errorIn, firstErrorIn, openAiErrorBody } from '../common/errors.ts';
import { type Format, tally } from '../common/format.ts';
import {
  type JsonObject,
  asList,
  asObject,
  asObjects,
  asText,
  isObject,
  optionalCount,
  optionalText,
} from '../common/json.ts';
import { listReader } from '../common/list-reader.ts';
import { memoised, readEach } from '../common/memo.ts';
import { openAiUsage } from '../common/openai-usage.ts';
import { routerEdits } from '../common/openrouter.ts';
import { type SettingRules, readSettings } from '../common/settings.ts';
import { modelInRoute } from '../routes.ts';
import { isUnfinished, QUEUED } from './background.ts';
import { itemBlocks, toolBlocks } from './blocks.ts';
import { assembleResponse } from './stream.ts';

const SETTINGS: SettingRules = {
  notSettings: [
    ...['input', 'instructions', 'tools', 'previous_response_id', 'conversation', 'client_metadata'],
    ...['type', 'generate', 'stream_id', 'event_id', 'prompt_cache_options.comparison_response_id'],
  ],
  cacheKeys: ['parallel_tool_calls', 'text.format', 'text.verbosity', 'reasoning.effort', 'service_tier'],
};

const BILLED_TOOL = /^(web_search|file_search|code_interpreter|image_generation)_call$/;

const readTool = memoised(toolBlocks);
const readItems = listReader(itemBlocks);
const readInstructions = memoised((value) =>
  typeof value === 'string' ? asMessage(textBlocks('system', value, 'instructions')) : itemBlocks(value),
);

/** OpenAI Responses, over HTTP or one turn of a WebSocket. */
export const responses: Format = {
  requestFacts: (body, route) => ({
    model: optionalText(body.model) ?? modelInRoute(route),
    stream: body.stream === true,
    maxOutputTokens: optionalCount(body.max_output_tokens),
    ...readSettings(body, SETTINGS),
    routingKey: optionalText(body.prompt_cache_key),
    forcesTool: forcesTool(body.tool_choice),
    continues: readContinuation(body),
    warmUp: body.generate === false || undefined,
    asksCompaction:
      route.endsWith('/compact') || asObject(asList(body.input).at(-1)).type === 'compaction_trigger' || undefined,
    allowsTruncation: body.truncation === 'auto' ? 'truncation: "auto"' : undefined,
  }),

  prompt: (body) => ({
    setup: readEach(body.tools, readTool).concat(readEach(body.instructions, readInstructions)),
    messages: readItems(body.input),
  }),

  answer(events) {
    const response = assembleResponse(events);
    const output = asObjects(response.output);
    const diagnostics = asObject(response.prompt_cache_diagnostics);
    const facts = {
      ...openAiUsage(asObject(response.usage), !isUnfinished(response)),
      id: optionalText(response.id),
      model: optionalText(response.model),
      stopReason: readStopReason(response, output),
      error:
        errorIn(response) ?? firstErrorIn(events) ?? optionalText(events.find(({ type }) => type === 'error')?.message),
      serviceTier: optionalText(response.service_tier),
      settings: readCacheSettings(response),
      toolUses: readToolUses(response, output),
      serverEdits: [...removedReasoning(response), ...compactions(output), ...routerEdits([...events, response])],
      cacheDiagnosis: optionalText(diagnostics.reason),
    };
    return { facts, blocks: output.flatMap(itemBlocks) };
  },

  errorBody: openAiErrorBody,
};

function forcesTool(choice: unknown): true | undefined {
  return choice === 'required' || (isObject(choice) && choice.mode !== 'auto') || undefined;
}

function readContinuation(body: JsonObject): RequestFacts['continues'] {
  const response = optionalText(body.previous_response_id);
  if (response) return { by: 'response', id: response, inheritsSetup: false };
  const conversation = optionalText(body.conversation) ?? optionalText(asObject(body.conversation).id);
  return conversation ? { by: 'conversation', id: conversation, inheritsSetup: false } : undefined;
}

function readStopReason(response: JsonObject, output: JsonObject[]): string | undefined {
  const { status, background, incomplete_details: details } = response;
  if (isUnfinished(response))
    return (background === true || status === 'queued') && output.length === 0 ? QUEUED : undefined;
  return optionalText(asObject(details).reason) ?? optionalText(status);
}

function readCacheSettings({ prompt_cache_retention, prompt_cache_options }: JsonObject): ResponseFacts['settings'] {
  const { settings } = readSettings({ prompt_cache_retention, prompt_cache_options }, SETTINGS);
  return Object.keys(settings).length > 0 ? settings : undefined;
}

function readToolUses(response: JsonObject, output: JsonObject[]): Record<string, number> | undefined {
  const counted = tally(output.flatMap(billedUse));
  const searches = optionalCount(asObject(asObject(response.tool_usage).web_search).num_requests);
  return searches ? { ...counted, web_search: searches } : counted;
}

/** Opening a page or searching within one is not billed as a search. */
function billedUse(item: JsonObject): string[] {
  const name = BILLED_TOOL.exec(asText(item.type))?.[1];
  return name && (asObject(item.action).type ?? 'search') === 'search' ? [name] : [];
}

/** Reasoning that is hidden at the end of its turn is routine. */
function removedReasoning(response: JsonObject): ServerEdit[] {
  const removed = asObjects(response.input_transformations).filter(
    ({ action, reason }) => action === 'removed' && reason !== 'turn_boundary',
  );
  if (!removed[0]) return [];
  return [{ kind: 'reasoning-dropped', description: `removed: ${asText(removed[0].reason)}`, count: removed.length }];
}

function compactions(output: JsonObject[]): ServerEdit[] {
  const compacted = output.some((item) => asText(item.type).startsWith('compaction'));
  return compacted ? [{ kind: 'compaction', description: 'compaction' }] : [];
}
