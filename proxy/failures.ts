import { errorMessage } from '../schemas/user-error.ts';
import type { Target } from './directory.ts';
import { outboundProxyFor } from './outbound-proxy.ts';

export function whyUnreachable({ origin }: Target, error: unknown): string {
  const cause = describeFailure(error);
  const through = outboundProxyFor(origin) ? ' through the proxy in HTTPS_PROXY or HTTP_PROXY' : '';
  const untrusted = /SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)/.test(cause);
  const remedy = untrusted ? ' If your network has its own CA, set NODE_EXTRA_CA_CERTS to its file and restart.' : '';
  return `cannot reach ${origin}${through}: ${cause}.${remedy}`;
}

export function describeFailure(error: unknown): string {
  // A host with several addresses fails with one error for each, and no message of its own.
  if (error instanceof AggregateError) return error.errors.map(describeFailure).join('; ');
  const { code } = error as NodeJS.ErrnoException;
  const message = errorMessage(error).trim();
  return code && !code.startsWith('UND_') && !message.includes(code) ? `${message} (${code})` : message;
}
