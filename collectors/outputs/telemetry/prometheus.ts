import { PrometheusExporter, PrometheusSerializer } from '@opentelemetry/exporter-prometheus';
import { MeterProvider } from '@opentelemetry/sdk-metrics';
import { memoise } from '../../../catalog/memoise.ts';
import type { Step } from '../../../schemas/run.ts';
import type { Services } from '../../services.ts';
import { addScrapes } from './add-scrapes.ts';
import { createCallRecorder } from './metrics.ts';

interface Prometheus {
  record(steps: readonly Step[]): void;
  /** Adds the last scrape of an earlier collector process to all later ones, so that counters never fall. */
  continueFrom(scrape: string): void;
  scrape(): Promise<string>;
}

function openPrometheus(): Prometheus {
  const reader = new PrometheusExporter({ preventServerStart: true });
  const meter = new MeterProvider({ readers: [reader] }).getMeter('harnesscope');
  const [withoutTargetInfo, withoutScopeInfo] = [true, true];
  const serializer = new PrometheusSerializer('', false, undefined, withoutTargetInfo, withoutScopeInfo);
  let earlier = '';
  return {
    continueFrom: (scrape) => void (earlier = scrape),
    record: createCallRecorder(meter),
    scrape: async () => addScrapes(earlier, serializer.serialize((await reader.collect()).resourceMetrics)),
  };
}

/** One set of counters for each collector, which is told by its event emitter. */
const openOnce = memoise<Services['events'], Prometheus>(openPrometheus);

/** The counters that the telemetry output writes and `/api/metrics` reads. */
export const sharedPrometheus = ({ events }: Pick<Services, 'events'>): Prometheus => openOnce(events);
