import { firstErrorIn, openAiErrorBody } from './common/errors.ts';
import type { Format, UsageFacts } from './common/format.ts';
import { type JsonObject, asObject, isObject, optionalText } from './common/json.ts';
import { openAiUsage } from './common/openai-usage.ts';
import { modelInRoute } from './routes.ts';

function readUsage(answer: JsonObject): UsageFacts {
  const usage = asObject(answer.usage);
  // The names of OpenAI, Voyage and Jina, Gemini, Ollama and Titan.
  const prompt =
    usage.prompt_tokens ??
    usage.input_tokens ??
    usage.total_tokens ??
    asObject(answer.usageMetadata).promptTokenCount ??
    answer.prompt_eval_count ??
    answer.inputTextTokenCount;
  return openAiUsage({ ...usage, prompt_tokens: prompt }, true);
}

/** Paid routes that hold no conversation we can read, such as embeddings, images and batches: only model and usage. */
export const generic: Format = {
  requestFacts: (body, route) => ({
    model: optionalText(body.model) ?? modelInRoute(route),
    stream: body.stream === true,
    maxOutputTokens: /embed|rerank/i.test(route) ? 0 : undefined,
    settings: {},
    cacheSettings: [],
  }),
  prompt: () => ({ setup: [], messages: [] }),
  answer(events) {
    const answers = events.map((event) => (isObject(event.response) ? event.response : event));
    const answer = answers.findLast((each) => isObject(each.usage)) ?? answers.at(-1) ?? {};
    const facts = {
      ...readUsage(answer),
      model: optionalText(answer.model),
      error: firstErrorIn(events),
      serverEdits: [],
    };
    return { facts, blocks: [] };
  },
  errorBody: openAiErrorBody,
};
