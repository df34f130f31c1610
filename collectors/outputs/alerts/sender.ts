import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Alert, Delivery } from '../../../schemas/views/money.ts';
import type { Services } from '../../services.ts';
import { findAlerts, saveAlert, listAlerts, type AlertRecord } from '../../store/alert-queries.ts';
import { post, listWebhooks, type Webhook } from './webhooks.ts';

/** The pauses double from a second, so the last attempt comes about 4.5 hours after the first. */
const MAX_ATTEMPTS = 15;
const FIRST_PAUSE_MS = 1000;
/** How long to wait for other collectors to write their claims on a new alert. */
const CLAIM_WAIT_MS = 1500;

export interface AddressedAlert {
  alert: Alert;
  webhooks: Webhook[];
}

function toAlertRecord({ alert, webhooks }: AddressedAlert, owner: string): AlertRecord {
  const deliveries = webhooks.map(({ id, url }): Delivery => ({
    webhookId: id,
    host: url.host,
    state: 'pending',
    attempts: 0,
  }));
  return { alert, deliveries, owner };
}

async function attemptDelivery(
  { config, server }: Services,
  alert: Alert,
  delivery: Delivery,
  most: number,
): Promise<void> {
  const webhook = listWebhooks(config()).find(({ id }) => id === delivery.webhookId);
  const failure = webhook
    ? await post(webhook, alert, server?.dashboardUrl)
    : { error: 'no longer in the config', retry: false };
  delivery.attempts++;
  delivery.error = failure?.error;
  if (!failure) delivery.state = 'sent';
  else if (!failure.retry || delivery.attempts >= most) delivery.state = 'failed';
}

function showInDashboard({ events }: Services, { title, message }: Alert): void {
  events.emit('live', { type: 'alert', title, message });
}

/** Sends an alert to every webhook, once, and says how that went. */
export async function sendTest(services: Services): Promise<AlertRecord> {
  const words = { title: 'Test alert', message: 'This is a test of where alerts from harnesscope go.' };
  const alert: Alert = { id: randomUUID(), type: 'test', at: Date.now(), ...words };
  const record = toAlertRecord({ alert, webhooks: listWebhooks(services.config()) }, '');
  await Promise.all(record.deliveries.map((delivery) => attemptDelivery(services, alert, delivery, 1)));
  await saveAlert(services.store, record);
  const failures = record.deliveries.flatMap(({ state, host, error }) => (state === 'sent' ? [] : `${host}: ${error}`));
  const outcome = { title: 'The test alert did not arrive', message: failures.join('; ') };
  showInDashboard(services, failures.length > 0 ? { ...alert, ...outcome } : alert);
  return record;
}

/** Raises each alert once, whichever collector sees it first, and delivers it with back-off. */
export class AlertSender {
  private readonly raised = new LRUCache<string, true>({ max: 10_000 });
  private readonly delivering = new Map<string, Promise<unknown>>();
  private readonly closing = new AbortController();

  constructor(
    private readonly services: Services,
    private readonly owner: string,
  ) {
    setMaxListeners(0, this.closing.signal);
  }

  get isDelivering(): boolean {
    return this.delivering.size > 0;
  }

  /** Resumes the deliveries that an earlier process on this data folder left pending. */
  async resume(): Promise<void> {
    for (const record of await listAlerts(this.services.store, 'undelivered')) this.deliverIfOwn(record);
  }

  /**
   * ClickHouse has no lock. Each collector that finds an alert new stores it with itself as `owner`, waits for the
   * others to do the same, and sends it only if its own write was the last.
   */
  async raise(candidates: AddressedAlert[]): Promise<void> {
    const { store } = this.services;
    const unseen = new Map<string, AddressedAlert>();
    for (const each of candidates) {
      if (!this.raised.has(each.alert.id) && !unseen.has(each.alert.id)) unseen.set(each.alert.id, each);
    }
    const ids = [...unseen.keys()];
    let records = await findAlerts(store, ids);
    const fresh = [...unseen.values()].filter(({ alert }) => !records.has(alert.id));
    await Promise.all(fresh.map((each) => saveAlert(store, toAlertRecord(each, this.owner))));
    if (fresh.length > 0 && store.database.engine.shared) await sleep(CLAIM_WAIT_MS);
    if (fresh.length > 0) records = await findAlerts(store, ids);
    for (const { alert } of fresh) showInDashboard(this.services, alert);
    for (const id of ids) {
      this.raised.set(id, true);
      this.deliverIfOwn(records.get(id));
    }
  }

  /** Waits for the attempts under way. The rest stay pending for the next start. */
  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all(this.delivering.values());
  }

  private deliverIfOwn(record: AlertRecord | undefined): void {
    if (record?.owner !== this.owner || this.delivering.has(record.alert.id)) return;
    const { id } = record.alert;
    const attempts = record.deliveries.map((delivery) => this.deliver(record, delivery));
    const done = Promise.allSettled(attempts).finally(() => this.delivering.delete(id));
    this.delivering.set(id, done);
  }

  private async deliver(record: AlertRecord, delivery: Delivery): Promise<void> {
    while (delivery.state === 'pending' && !this.closing.signal.aborted) {
      await attemptDelivery(this.services, record.alert, delivery, MAX_ATTEMPTS);
      // If this cannot be saved, the worst result is a repeat with the same id after a restart.
      await saveAlert(this.services.store, record).catch(() => undefined);
      const pauseMs = FIRST_PAUSE_MS * 2 ** (delivery.attempts - 1);
      if (delivery.state === 'pending') await sleep(pauseMs, undefined, { signal: this.closing.signal, ref: false });
    }
  }
}
