import type { Attributes, Counter, Histogram, Meter } from '@opentelemetry/api';
import { groupBy, sumBy } from '../../../catalog/group-by.ts';
import type { Call } from '../../../schemas/call.ts';
import type { Step } from '../../../schemas/run.ts';
import { sumInputTokens, callDimensions, firstChunkSeconds, listSeenParts } from './attributes.ts';

const INFERENCE = 'gen_ai.client.inference';
const SECONDS = [0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 40, 80, 160, 320];

/** Makes the instruments on a meter, and returns what records calls in them. */
export function createCallRecorder(meter: Meter): (steps: readonly Step[]) => void {
  const counter = (name: string, unit: string, description: string): Counter =>
    meter.createCounter(name, { unit, description });
  const timer = (name: string, description: string): Histogram =>
    meter.createHistogram(`${INFERENCE}.${name}`, {
      unit: 's',
      description,
      advice: { explicitBucketBoundaries: SECONDS },
    });
  const tokens = (name: string, description: string): Counter =>
    counter(`${INFERENCE}.usage.${name}`, '{token}', description);

  const duration = timer('duration', 'Time from the request to the end of the answer');
  const firstChunk = timer('time_to_first_chunk', 'Time to the first byte of a streamed answer');
  const usage: [Counter, (call: Call) => number][] = [
    [tokens('input_tokens', 'Input tokens, cached ones included'), (call) => sumInputTokens(call.usage)],
    [tokens('cache_read.input_tokens', 'Input tokens read from the cache'), (call) => call.usage.cacheRead],
    [tokens('cache_write.input_tokens', 'Input tokens written to the cache'), (call) => call.usage.cacheWrite],
    [tokens('output_tokens', 'Output tokens, reasoning included'), (call) => call.usage.output],
    [
      tokens('reasoning.output_tokens', 'Output tokens spent on reasoning'),
      (call) => call.response.reasoningTokens ?? 0,
    ],
  ];
  const parts = counter('harnesscope.context.tokens', '{token}', 'Prompt tokens by part');
  const cost = counter('harnesscope.cost.usd', '{USD}', 'What the priced calls cost');
  const unpriced = counter('harnesscope.unpriced_calls', '{call}', 'Calls of a model that has no price');
  const findings = counter('harnesscope.findings', '{finding}', 'Findings by kind and cause');

  /** The SDK sorts and serialises the attributes at each `add`, so calls that have the same ones are summed first. */
  function recordAlike(steps: readonly Step[], dimensions: Attributes): void {
    const calls = steps.map(({ call }) => call);
    for (const call of calls) {
      duration.record((call.endedAt - call.startedAt) / 1000, dimensions);
      const waited = firstChunkSeconds(call);
      if (waited !== undefined) firstChunk.record(waited, dimensions);
      if (call.costUsd === null) unpriced.add(1, dimensions);
    }
    const ofAnyModality = { ...dimensions, 'gen_ai.token.modality': 'unknown' };
    for (const [instrument, count] of usage) instrument.add(sumBy(calls, count), ofAnyModality);
    for (const [part, counts] of groupBy(calls.flatMap(listSeenParts), ([name]) => name))
      parts.add(
        sumBy(counts, ([, count]) => count),
        { ...dimensions, 'harnesscope.part': part },
      );
    const costs = calls.flatMap(({ costUsd }) => costUsd ?? []);
    if (costs.length > 0) cost.add(sumBy(costs, Number), dimensions);
    for (const { kind, cause } of steps.flatMap((step) => step.findings())) {
      findings.add(1, { ...dimensions, 'harnesscope.finding.kind': kind, 'harnesscope.finding.cause': cause });
    }
  }

  return (steps) => {
    for (const [dimensions, alike] of groupBy(steps, ({ call }) => JSON.stringify(callDimensions(call))))
      recordAlike(alike, JSON.parse(dimensions) as Attributes);
  };
}
