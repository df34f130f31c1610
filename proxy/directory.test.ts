import { expect, test } from 'vitest';
import { launchRouteSchema } from '../schemas/control.ts';
import { BUILT_IN_UPSTREAMS } from '../catalog/vendors/index.ts';
import { Directory } from './directory.ts';
import { parseRoute } from './route.ts';

test.each([
  ['/l/one/anthropic/messages?beta=true', '/v1/messages?beta=true'],
  ['/l/one/anthropic/v1/messages', '/v1/messages'],
  ['/l/one/anthropic/api/hello', '/api/hello'],
  ['/l/one/openai/v1/v1/responses', '/v1/responses'],
  ['/l/one/own-1/messages', '/messages'],
  ['/anthropic/messages', '/messages'],
])('%s goes upstream as %s', (target, path) => {
  const directory = new Directory(() => BUILT_IN_UPSTREAMS);
  directory.launches.set(
    'one',
    launchRouteSchema.parse({ id: 'one', upstreams: { 'own-1': 'https://gateway.example' } }),
  );
  expect(directory.find(parseRoute(target))).toMatchObject({ path, rest: path });
});
