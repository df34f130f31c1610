import { merge } from '../../catalog/merge.ts';
import { buildFinalRefusal } from '../../catalog/budgets/refusal.ts';
import { budgetLimit, reaches, budgetUnit, type Spender } from '../../catalog/budgets/rules.ts';
import { spentMessage, unpricedMessage } from '../../catalog/budgets/wording.ts';
import { errorBody, detectFormat } from '../../catalog/formats/index.ts';
import { readSessionId } from '../../catalog/harnesses/index.ts';
import { MAX_MODEL_NAME } from '../../catalog/prices/names.ts';
import { priceLineFor } from '../../catalog/prices/overrides.ts';
import type { Spend } from '../../schemas/budget.ts';
import type { Exchange } from '../../schemas/exchange.ts';
import type { FormatName } from '../../schemas/reading.ts';
import type { Bill } from '../../schemas/usage.ts';
import { errorMessage } from '../../schemas/user-error.ts';
import { jsonAnswer } from '../answers.ts';
import { refuseCall, type PendingCall, type Settle, type Verdict } from '../hooks.ts';
import type { Accounts, AppliedBudget } from './accounts.ts';
import { BillEstimator, summariseRequest, countBilledTokens, type RequestSummary } from './bill-estimator.ts';
import type { PriceList } from './price-list.ts';
import { WaitQueue } from './wait-queue.ts';

/** A request to a model. It has a `summary` once a budget has had to read its body. */
interface PaidCall extends PendingCall {
  format: FormatName;
  summary?: RequestSummary;
}

/** Undefined for a request that runs no model. A WebSocket turn counts as a POST, though a GET opened its socket. */
function classifyCall(call: PendingCall): PaidCall | undefined {
  const isPost = call.transport === 'websocket' || call.request.method === 'POST';
  const format = isPost && detectFormat('POST', call.request.path);
  return format ? merge(call, { format }) : undefined;
}

function identifySpender({ label, person, launchId, request }: PendingCall): Spender {
  return { label, person, launchId, runKey: launchId ?? readSessionId(request.headers) };
}

function refuse({ format, request }: PaidCall, why: string): Verdict {
  const { status, message } = buildFinalRefusal(request.headers, why);
  const answer = jsonAnswer(status, { 'x-should-retry': 'false' }, errorBody(format, status, message));
  return refuseCall(answer, 'a budget refused the call');
}

/** The budget hook. It passes a call while the spend plus the worst cases in flight is under every limit. */
export class Gate {
  readonly queue = new WaitQueue();
  /** By a budget's name, the model that it last refused for having no price. */
  readonly refusedModels = new Map<string, string>();
  private readonly estimator = new BillEstimator();

  constructor(
    private readonly accounts: Accounts,
    private readonly prices: PriceList,
  ) {}

  admit(call: PendingCall, signal: AbortSignal): Verdict | Promise<Verdict> {
    if (this.accounts.blocksNothing) return { settle: (exchange) => this.count(call)(exchange) };
    const paidCall = classifyCall(call);
    if (paidCall && this.findBudgets(paidCall, Date.now()).length > 0) return this.checkBudgets(paidCall, signal);
    return { settle: this.createSettle(paidCall) };
  }

  count(call: PendingCall): Settle {
    return this.createSettle(classifyCall(call));
  }

  private findBudgets(call: PendingCall, at: number): AppliedBudget[] {
    return this.accounts.blocksNothing ? [] : this.accounts.findApplied(identifySpender(call), at);
  }

  private async checkBudgets(call: PaidCall, signal: AbortSignal): Promise<Verdict> {
    const summary = summariseRequest(call.format, call.request.path, {
      headers: call.request.headers,
      body: await call.body(),
    });
    if (this.findBudgets(call, Date.now()).some(({ budget }) => budgetUnit(budget) === 'usd')) await this.prices.load();
    return this.queue.wait(() => this.decide({ ...call, summary }), signal);
  }

  private decide(call: PaidCall & { summary: RequestSummary }): Verdict | undefined {
    const now = Date.now();
    const worst = this.estimator.worstCase(call.summary, call.upstream);
    const cost = this.prices.book?.priceOrCeiling(worst);
    // A model priced by the image or the second has zero token rates in the lists, so only the user's own zero means
    // free.
    const isGeneric = call.format === 'generic';
    const free = cost?.rates.input === 0 && cost.rates.output === 0 && (!isGeneric || cost.source === 'config');
    // A batch or an upload names no model whose price the user could add.
    const unpriced = cost === null && !(isGeneric && worst.model === '');
    const applied = this.findBudgets(call, now).filter(({ budget }) => !(free && budgetUnit(budget) === 'usd'));
    for (const each of applied) {
      const { budget, account } = each;
      const spent = this.accounts.spent(each);
      if (reaches(spent, budgetLimit(budget))) return refuse(call, spentMessage(budget, account.scope, spent, now));
      if (unpriced && budgetUnit(budget) === 'usd' && budget.unpriced === 'refuse') {
        const model = worst.model.slice(0, MAX_MODEL_NAME);
        this.refusedModels.set(budget.name, model);
        return refuse(call, unpricedMessage(budget, model, priceLineFor(model)));
      }
    }
    if (applied.some((each) => this.accounts.mustWait(each))) return undefined;
    const ifKilled = this.measureSpend(isGeneric ? undefined : this.estimator.promptOnly(call.summary, call.upstream));
    const release = this.accounts.hold(applied, this.measureSpend(worst), ifKilled);
    return { settle: this.createSettle(call, release) };
  }

  private createSettle(call: PaidCall | undefined, release?: () => void): Settle {
    let settled = false;
    return (exchange) => {
      if (settled || !call) return;
      settled = true;
      try {
        this.charge(call, exchange);
      } catch (error) {
        console.error(`harnesscope: budgets could not count call ${exchange.id}: ${errorMessage(error)}`);
      }
      release?.();
      this.queue.recheck();
    };
  }

  /** Charges the budgets in force now, so that one set while the call was in flight counts it too. */
  private charge(call: PaidCall, exchange: Exchange): void {
    const applied = this.findBudgets(call, exchange.startedAt);
    if (applied.length === 0 || exchange.outcome === 'unreachable') return;
    const summary = call.summary ?? summariseRequest(call.format, call.request.path, exchange.request);
    this.accounts.charge(applied, this.measureSpend(this.estimator.actual(call.format, summary, exchange)));
  }

  /** If the answering model has no price, uses the requested model's, and then the highest of the same maker. */
  private measureSpend(bill: Bill | undefined): Spend {
    if (!bill) return { usd: 0, tokens: 0, calls: 1 };
    const { book } = this.prices;
    const requested = { ...bill, model: bill.requestedModel ?? bill.model };
    const cost =
      book?.price(bill) ?? book?.price(requested) ?? book?.priceOrCeiling(bill) ?? book?.priceOrCeiling(requested);
    return { usd: cost?.usd ?? 0, tokens: countBilledTokens(bill), calls: 1 };
  }
}
