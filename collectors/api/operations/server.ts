import { z } from 'zod';
import { connectLines } from '../../../catalog/harnesses/index.ts';
import { healthSchema } from '../../../schemas/views/runs.ts';
import { buildOpenApiDocument } from '../openapi.ts';
import { defineOperation } from '../operation.ts';

export const getHealth = defineOperation({
  method: 'get',
  path: '/health',
  summary: '`pending` is 0 only when every finished exchange can be queried',
  access: 'anyone',
  output: healthSchema,
  handle: ({ services }) => services.health(),
});

export const getConnectLines = defineOperation({
  method: 'get',
  path: '/connect',
  summary: 'What to paste to connect each harness',
  access: 'member',
  query: z.object({ host: z.string().default('127.0.0.1').describe('The name by which a member reaches the server') }),
  output: z.object({ harnesses: z.array(z.object({ harness: z.string(), lines: z.array(z.string()) })) }),
  async handle({ query, records }) {
    const baseUrl = await records.launches.baseUrl(query.host);
    return { harnesses: baseUrl ? connectLines(baseUrl) : [] };
  },
});

export const getOpenApi = defineOperation({
  method: 'get',
  path: '/openapi.json',
  summary: 'This document',
  access: 'member',
  output: z.record(z.string(), z.unknown()),
  handle: ({ operations }) => buildOpenApiDocument(operations),
});

export const getMetrics = defineOperation({
  method: 'get',
  path: '/metrics',
  summary: 'Metrics for Prometheus',
  access: 'owner',
  output: 'text/plain; version=0.0.4; charset=utf-8',
  // Loaded late, since a command that opens the store has no use for OpenTelemetry.
  handle: async ({ services }) =>
    (await import('../../outputs/telemetry/prometheus.ts')).sharedPrometheus(services).scrape(),
});
