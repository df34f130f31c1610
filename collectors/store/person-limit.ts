import { personNameSchema } from '../../schemas/person.ts';
import { Database, type Params } from './database.ts';
import { Store } from './store.ts';

const quote = (text: string): string => `'${text.replace(/[\\']/g, '\\$&')}'`;

/**
 * A value for ClickHouse's `additional_table_filters` that leaves, of every table and view, only one person's rows.
 * A table whose rows name neither a person nor a run shows nothing, so a new one is closed until it is opened here.
 */
export async function buildPersonFilters(store: Store, person: string): Promise<string> {
  const own = `person = ${quote(personNameSchema.parse(person))}`;
  const ownRuns = `(SELECT id FROM run_rows WHERE ${own})`;
  const exceptions: Record<string, string> = {
    generations: '1',
    pieces: `hash IN (SELECT arrayJoin(mapValues(text_pieces)) FROM step_rows WHERE run_id IN ${ownRuns})`,
    user_data: `kind = 'run-notes' AND key IN ${ownRuns}`,
  };
  const tables = await store.query<{ table: string; columns: string[] }>(
    'SELECT table, groupArray(name) AS columns FROM system.columns WHERE database = currentDatabase() GROUP BY table',
  );
  if (tables.length === 0) throw new Error('the tables of the store cannot be listed');
  const filters = tables.map(({ table, columns }) => {
    const byColumn = columns.includes('person') ? own : columns.includes('run_id') ? `run_id IN ${ownRuns}` : '0';
    return `${quote(table)}: ${quote(exceptions[table] ?? byColumn)}`;
  });
  return `{${filters.join(', ')}}`;
}

class PersonDatabase extends Database {
  #filters?: Promise<string>;

  constructor(
    private readonly whole: Store,
    private readonly person: string,
  ) {
    super(whole.database.engine);
  }

  /** The setting goes in the statement, because the embedded engine would keep it for all later ones. */
  override async query<Row>(sql: string, params?: Params): Promise<Row[]> {
    const filters = await (this.#filters ??= buildPersonFilters(this.whole, this.person));
    return this.whole.query(`SELECT * FROM (${sql}) SETTINGS additional_table_filters = ${filters}`, params);
  }

  override command = (): Promise<void> => Promise.reject(new Error("a member's view of the store is read-only"));
  override insert = this.command;
}

/** The store as one member sees it. Whatever a query asks for, the database gives it only that person's rows. */
export function limitToPerson(store: Store, person: string): Store {
  return new Store(new PersonDatabase(store, person));
}
