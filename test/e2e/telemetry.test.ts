import { afterAll, expect, test } from 'vitest';
import { DEMO_LABELS, DEMO_UPSTREAM, playDemo, startDemoProvider } from '../../cli/demo/index.ts';
import type { RunList } from '../../schemas/views/runs.ts';
import { removeScratch, startProduct, until } from '../kit/product.ts';
import { type Provider, question, send, startProvider } from '../kit/provider.ts';

interface Attributed {
  attributes: { key: string; value: Record<string, unknown> }[];
}

interface Span extends Attributed {
  name: string;
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  events: Attributed[];
}

const valueOf = (item: Attributed | undefined, key: string) =>
  Object.values(item?.attributes.find((attribute) => attribute.key === key)?.value ?? {})[0];

const bodiesAt = (receiver: Provider, path: string) =>
  receiver.received.filter(({ url }) => url === path).map(({ body }) => body.toString());

const spansAt = (receiver: Provider): Span[] =>
  bodiesAt(receiver, '/v1/traces').flatMap((body) => JSON.parse(body).resourceSpans[0].scopeSpans[0].spans);

const startReceiver = () => startProvider((_, response) => response.end('{}'));
const JSON_PROTOCOL = { OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json' };

afterAll(removeScratch);

test.concurrent('a run is one trace of calls, tools and subagents, with no content', async () => {
  const [receiver, provider] = [await startReceiver(), await startDemoProvider()];
  const env = { ...JSON_PROTOCOL, OTEL_EXPORTER_OTLP_ENDPOINT: receiver.url };
  const product = await startProduct({ env, args: ['--upstream', `${DEMO_UPSTREAM}=${provider.url}`] });
  await playDemo(product.proxyUrl, provider);
  await product.settled();
  const [run] = (await product.json<RunList>(`/api/runs?label=${DEMO_LABELS.wasteful}`)).runs;
  await product.stop();
  for (const server of [receiver, provider]) server.close();

  const root = spansAt(receiver).find((span) => !span.parentSpanId && valueOf(span, 'harnesscope.run.id') === run?.id);
  const spans = spansAt(receiver).filter(({ traceId }) => traceId === root?.traceId);
  const calls = spans.filter(({ name }) => name.startsWith('chat '));
  const total = (key: string) => calls.reduce((sum, span) => sum + Number(valueOf(span, key)), 0);
  const subagent = spans.find(
    ({ name, parentSpanId }) => name.startsWith('invoke_agent') && parentSpanId === root?.spanId,
  );
  const { input = 0, cacheRead = 0, cacheWrite = 0 } = run?.usage ?? {};

  expect(root?.name).toBe('invoke_agent made-up-agent');
  expect(calls).toHaveLength(run?.callCount ?? NaN);
  expect(total('gen_ai.usage.input_tokens')).toBe(input + cacheRead + cacheWrite);
  expect(total('harnesscope.tokens.results')).toBe(run?.parts.results);
  expect(valueOf(root, 'harnesscope.total.cost.usd')).toBeCloseTo(run?.costUsd ?? NaN, 6);
  expect(spans.filter((span) => span.parentSpanId === subagent?.spanId).map(({ name }) => name)).toContain(
    'execute_tool grep',
  );
  expect(spans.filter((span) => valueOf(span, 'error.type')).map(({ name }) => name)).toEqual(
    Array(2).fill('execute_tool bash'),
  );
  expect(calls.flatMap(({ events }) => events).map((event) => valueOf(event, 'harnesscope.finding.cause'))).toContain(
    'tools-added',
  );
  expect(bodiesAt(receiver, '/v1/metrics').join()).toContain('gen_ai.client.inference.usage.cache_read.input_tokens');
  expect(receiver.received.map(({ body }) => body).join()).not.toMatch(/migration|Current time|chargeCard/);
});

test.concurrent('a call joins the trace that its request names, and content is sent masked on request', async () => {
  const [receiver, upstream] = [await startReceiver(), await startProvider()];
  const env = {
    ...JSON_PROTOCOL,
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${receiver.url}/v1/traces`,
    OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: 'true',
  };
  const product = await startProduct({ env, upstream: upstream.url });
  const [traceId, parentSpanId, key] = ['ab'.repeat(16), 'cd'.repeat(8), `sk-ant-api03-${'a1B2'.repeat(20)}`];
  await send(product.url('traced'), question(`Deploy with ${key}`), {
    headers: { traceparent: `00-${traceId}-${parentSpanId}-01` },
  });
  await product.settled();
  await product.stop();
  for (const server of [receiver, upstream]) server.close();

  const call = spansAt(receiver).find(({ name }) => name.startsWith('chat '));
  expect(call).toMatchObject({ traceId, parentSpanId });
  expect(valueOf(call, 'gen_ai.input.messages')).toContain('Deploy with');
  expect(valueOf(call, 'gen_ai.input.messages')).not.toContain(key);
});

test.concurrent(
  'a receiver that hangs and then dies loses no call, no Prometheus figure and no clean stop',
  async () => {
    const [receiver, upstream] = [await startProvider(() => undefined), await startProvider()];
    const env = { OTEL_EXPORTER_OTLP_ENDPOINT: receiver.url, OTEL_BSP_SCHEDULE_DELAY: '10' };
    const product = await startProduct({ env, upstream: upstream.url });
    await send(product.url('dead'), question('One'));
    await until('an export to hang', () => receiver.received.length > 0);
    receiver.server.close();
    await send(product.url('dead'), question('Two'));
    await product.settled();

    expect(await product.callIds('dead')).toHaveLength(2);
    expect(await (await product.api('/api/metrics')).text()).toMatch(
      /^gen_ai_client_inference_usage_input_tokens_total\{.*harnesscope_label="dead".*\} 40$/m,
    );
    expect((await fetch(`${product.dashboardUrl}/api/metrics`)).status).toBe(401);
    expect((await product.stop()).code).toBe(0);
    for (const server of [receiver, upstream]) server.close();
  },
);
