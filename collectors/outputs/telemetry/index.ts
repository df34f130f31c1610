import type { Output, Services } from '../../services.ts';
import type { Signals } from './otlp.ts';
import { sharedPrometheus } from './prometheus.ts';

function readWantedSignals(env: NodeJS.ProcessEnv): Signals {
  const wanted = (signal: string): boolean =>
    env.OTEL_SDK_DISABLED?.toLowerCase() !== 'true' &&
    Boolean(env.OTEL_EXPORTER_OTLP_ENDPOINT?.trim() || env[`OTEL_EXPORTER_OTLP_${signal}_ENDPOINT`]?.trim());
  return { traces: wanted('TRACES'), metrics: wanted('METRICS') };
}

/** Counts live calls for Prometheus, and exports them over OTLP if an endpoint is set. */
export async function startTelemetry(services: Pick<Services, 'events'>): Promise<Output> {
  const prometheus = sharedPrometheus(services);
  const signals = readWantedSignals(process.env);
  // The SDK is large, so it is loaded only for those who use it.
  const otlp = signals.traces || signals.metrics ? (await import('./otlp.ts')).startOtlp(signals) : undefined;
  return {
    stored(steps) {
      prometheus.record(steps.map(({ step }) => step));
      otlp?.stored(steps);
    },
    isBusy: () => otlp?.isBusy() ?? false,
    close: async () => otlp?.close(),
  };
}
