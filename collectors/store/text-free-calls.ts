import type { Call } from '../../schemas/call.ts';
import type { FindingRecord } from '../../schemas/finding.ts';
import { RunLog, type LoggedStep } from '../analysis/run/run-log.ts';
import { tick, type Database } from './database.ts';
import { decodeSteps, encodeStep } from './step-codec.ts';

/** All that is kept of calls with no content. Their derived rows come from these, as others' come from exchanges. */
export class TextFreeCalls {
  constructor(private readonly database: Database) {}

  /** The steps must be those of a text-free run. */
  async write(steps: { run: RunLog; step: LoggedStep }[]): Promise<void> {
    const rows = steps.map(({ run, step }) => ({
      run_id: run.id,
      id: step.call.id,
      position: step.position,
      revision: tick(),
      session_id: step.call.hints.sessionId,
      call: JSON.stringify(step.call),
      prompt: encodeStep(run, step).prompt,
      findings: JSON.stringify(step.findings()),
    }));
    await this.database.insert('text_free_calls', rows);
  }

  /** The runs that changed after `since`, which is a value of `tick()`. */
  async runIds(since = 0): Promise<string[]> {
    const sql = 'SELECT DISTINCT run_id FROM text_free_calls WHERE revision > {since:Int64}';
    return (await this.database.query<{ run_id: string }>(sql, { since })).map((row) => row.run_id);
  }

  /** The harnesses' session ids for these calls. Their transcripts hold the text, and so must not be imported. */
  async sessionIds(): Promise<string[]> {
    const sql = "SELECT DISTINCT session_id FROM text_free_calls WHERE session_id != ''";
    return (await this.database.query<{ session_id: string }>(sql)).map((row) => row.session_id);
  }

  async loadRun(id: string): Promise<RunLog | undefined> {
    const rows = await this.database.query<Record<'call' | 'prompt' | 'findings', string>>(
      'SELECT call, prompt, findings FROM text_free_calls FINAL WHERE run_id = {id:String} ORDER BY position',
      { id },
    );
    const steps = rows.map(({ call, prompt }) => ({ call: JSON.parse(call) as Call, prompt }));
    if (!steps[0]) return undefined;
    const run = new RunLog(id, steps[0].call.label);
    decodeSteps(run, steps, []);
    run.steps.forEach((step, index) =>
      run.setFindings(step, JSON.parse(rows[index]?.findings ?? '[]') as FindingRecord[]),
    );
    return run;
  }

  /** The keys that lead a later call to its run were made from the text, so a rebuild takes them over as they are. */
  async copyLinks(from: number, to: number): Promise<void> {
    await this.database.command(
      `INSERT INTO links SELECT {to:UInt32}, key, run_id, at FROM links
       WHERE generation = {from:UInt32} AND run_id IN (SELECT run_id FROM text_free_calls)`,
      { from, to },
    );
  }
}
