import { createHash, randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { defaultTextMapGetter, metrics, ROOT_CONTEXT, trace } from '@opentelemetry/api';
import { core, NodeSDK, resources } from '@opentelemetry/sdk-node';
import type { Output } from '../../services.ts';
import { AgentSpans } from './agent-spans.ts';
import { createCallRecorder } from './metrics.ts';
import { traceCall, traceTools } from './spans.ts';

/** A dead receiver must not hold up a stop. */
const LAST_FLUSH_MS = 3000;
const WANTS_CONTENT = /^(true|span_only|span_and_event)$/i;

export interface Signals {
  traces: boolean;
  metrics: boolean;
}

function warnOfFirstFailure(): void {
  let warned = false;
  core.setGlobalErrorHandler(() => {
    if (!warned)
      console.error(
        'harnesscope: an OpenTelemetry export failed; check OTEL_EXPORTER_OTLP_ENDPOINT. Calls are still recorded.',
      );
    warned = true;
  });
}

export function startOtlp(signals: Signals): Output {
  // The SDK's id generator takes no argument, so the run's id is passed here. A resumed run then stays in its trace.
  let startingRunId = '';
  const sdk = new NodeSDK({
    resource: resources.defaultResource().merge(resources.resourceFromAttributes({ 'service.name': 'harnesscope' })),
    idGenerator: {
      generateTraceId: () => createHash('sha256').update(startingRunId).digest('hex').slice(0, 32),
      generateSpanId: () => randomBytes(8).toString('hex'),
    },
    // Left unset, each of these would export to a default address that the user never named.
    logRecordProcessors: [],
    spanProcessors: signals.traces ? undefined : [],
    metricReaders: signals.metrics ? undefined : [],
  });
  sdk.start();
  warnOfFirstFailure();

  const tracer = trace.getTracer('harnesscope');
  const withContent = WANTS_CONTENT.test(process.env.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT ?? '');
  const tracing = { tracer, withContent };
  const record = createCallRecorder(metrics.getMeter('harnesscope'));
  const propagator = new core.W3CTraceContextPropagator();
  const agents = new AgentSpans((runId, name, options, parent) => {
    startingRunId = runId;
    return tracer.startSpan(name, options, parent);
  });

  return {
    stored(steps) {
      for (const { step, run } of steps) {
        const { call } = step;
        const caller = propagator.extract(ROOT_CONTEXT, { traceparent: call.traceparent }, defaultTextMapGetter);
        const agent = agents.enter(step, run, caller);
        const previous = run.step(call.previousCallId);
        // A fork repeats results that its parent's thread reports.
        if (previous?.call.threadId === call.threadId) traceTools(tracing, step, previous, agent);
        traceCall(tracing, step, agent, caller);
      }
      record(steps.map(({ step }) => step));
    },
    isBusy: () => agents.hasOpen,
    async close() {
      agents.endAll();
      await Promise.race([sdk.shutdown().catch(core.globalErrorHandler), sleep(LAST_FLUSH_MS, null, { ref: false })]);
    },
  };
}
