import { join } from 'node:path';
import { z } from 'zod';
import { budgetUnit } from '../../catalog/budgets/rules.ts';
import { accountSpendSchema, activeBudgetSchema, seedSchema } from '../../schemas/budget-control.ts';
import { budgetSchema } from '../../schemas/budget.ts';
import type { Config } from '../../schemas/config.ts';
import type { BudgetMethods } from '../../schemas/control.ts';
import type { Hook } from '../hooks.ts';
import { Accounts, HELD_ELSEWHERE_MS, SEED_WAIT_MS } from './accounts.ts';
import { Gate } from './gate.ts';
import { Ledger } from './ledger.ts';
import { PriceList } from './price-list.ts';
import { BudgetRegistry } from './registry.ts';

export interface BudgetGate extends Required<Pick<Hook, 'onCall' | 'onUnaskedCall'>> {
  /** `usd` is undefined once the launch has ended. */
  setLaunchBudget(launchId: string, usd: number | undefined): void;
  configChanged(): void;
  /** For the control socket. */
  methods: BudgetMethods;
  close(): void;
}

export function openBudgetGate({ dataDir, config }: { dataDir: string; config: () => Config }): BudgetGate {
  const registry = new BudgetRegistry(join(dataDir, 'budgets.json'), () => config().budgets);
  const accounts = new Accounts(new Ledger(join(dataDir, 'ledger.jsonl')));
  const prices = new PriceList(join(dataDir, 'prices.json'), config);
  const gate = new Gate(accounts, prices);
  const recheck = (): void => gate.queue.recheck();
  let seedDeadline: NodeJS.Timeout | undefined;

  function budgetsChanged(): void {
    const budgets = registry.all();
    accounts.setBudgets(budgets);
    clearTimeout(seedDeadline);
    seedDeadline = setTimeout(recheck, SEED_WAIT_MS + 50).unref();
    const needsPrices = budgets.some((budget) => budget.action === 'block' && budgetUnit(budget) === 'usd');
    if (needsPrices) void prices.load().then(recheck, recheck);
    else recheck();
  }

  function withRefresh(change: (params: unknown) => void): (params?: unknown) => null {
    return (params) => {
      change(params);
      budgetsChanged();
      return null;
    };
  }

  budgetsChanged();
  return {
    onCall: (call, signal) => (call.playback ? {} : gate.admit(call, signal)),
    onUnaskedCall: (call) => (call.playback ? () => undefined : gate.count(call)),
    setLaunchBudget(launchId, usd) {
      if (usd === undefined) registry.endLaunch(launchId);
      else registry.startLaunch(launchId, usd);
      budgetsChanged();
    },
    configChanged() {
      gate.refusedModels.clear();
      budgetsChanged();
    },
    methods: {
      'budgets.list': () =>
        registry.all().map((budget) => ({
          ...accounts.describe(budget),
          refusedModel:
            budget.unpriced === 'refuse' && budget.action === 'block' ? gate.refusedModels.get(budget.name) : undefined,
        })),
      'budgets.save': withRefresh((params) => registry.save(budgetSchema.parse(params))),
      'budgets.remove': withRefresh((params) => registry.remove(z.string().parse(params))),
      'budgets.seed': withRefresh((params) => accounts.seed(seedSchema.parse(params))),
      'budgets.recount': withRefresh(() => accounts.recount()),
      'budgets.adopt': withRefresh((params) => registry.adopt(activeBudgetSchema.parse(params))),
      'budgets.ownSpend': (params) => accounts.ownSpend(z.number().parse(params)),
      'budgets.setElsewhere'(params) {
        accounts.setElsewhere(z.array(accountSpendSchema).parse(params));
        recheck();
        setTimeout(recheck, HELD_ELSEWHERE_MS + 50).unref();
      },
    },
    close: () => clearTimeout(seedDeadline),
  };
}
