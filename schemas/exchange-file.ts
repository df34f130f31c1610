import { z } from 'zod';
import { loginSchema, outcomeSchema, transportSchema } from './exchange.ts';
import { launchSchema } from './launch.ts';
import { personNameSchema } from './person.ts';
import { playbackSchema } from './playback.ts';
import { word } from './word.ts';

const LATEST_TIME = Date.UTC(2200, 0);
const NOT_BASE64 = /[^\w+/=\s-]/;

/** Other programs write null for a field that they have no value for. */
function optional<Schema extends z.ZodType>(schema: Schema): z.ZodOptional<z.ZodType<z.output<Schema> | undefined>> {
  return z.preprocess((value) => value ?? undefined, schema.optional()).optional();
}

const name = z
  .string()
  .max(1000)
  .transform((text) => text.toWellFormed());

/** With no offset, the same file would mean another time on another machine. */
const time = z
  .string()
  .transform((text) =>
    text
      .trim()
      .toUpperCase()
      .replace(' ', 'T')
      .replace(/([+-]\d\d)(\d\d)$/, '$1:$2'),
  )
  .pipe(z.iso.datetime({ offset: true, error: 'expected a time with its zone, such as 2026-01-01T09:00:00Z' }))
  .refine((text) => !(Date.parse(text) < 0 || Date.parse(text) >= LATEST_TIME), 'expected a year from 1970 to 2199');

const payload = {
  headers: optional(z.record(z.string(), z.union([z.string(), z.number(), z.array(z.string()), z.null()]))),
  body: optional(z.string()),
  bodyBase64: optional(z.string().refine((text) => !NOT_BASE64.test(text), 'expected base64')),
  cutFrom: optional(z.int().nonnegative()),
};

export const exportedNotesSchema = z.object({
  verdict: z.enum(['passed', 'failed']).optional(),
  task: z.string().optional(),
});

/** One line of an exchange file. Unknown fields are ignored. */
export const exchangeRecordSchema = z.object({
  id: optional(z.union([name, z.int().transform(String)])),
  label: optional(name),
  person: optional(personNameSchema),
  upstream: z.url({ protocol: /^(http|ws)s?$/, error: 'expected a URL, such as https://api.anthropic.com' }),
  startedAt: time,
  endedAt: optional(time),
  firstByteMs: optional(z.number().nonnegative()),
  transport: optional(word(...transportSchema.options)),
  connection: optional(name),
  login: optional(word(...loginSchema.options)),
  outcome: optional(word(...outcomeSchema.options)),
  failure: optional(z.string()),
  launchId: optional(name),
  playback: optional(word(...playbackSchema.options)),
  /** On the first exchange of a launch. */
  launch: optional(launchSchema),
  /** On the first exchange of a run. */
  notes: optional(exportedNotesSchema),
  request: z.object({
    method: z.string().regex(/^[A-Za-z-]{1,20}$/, 'expected an HTTP method, such as POST'),
    path: z.string().regex(/^([/?]|$)/, 'expected a path that starts with a slash'),
    ...payload,
  }),
  response: z.object({ status: z.int().min(0).max(999), ...payload }),
});

export type ExchangeRecord = z.output<typeof exchangeRecordSchema>;

/** The answer to `POST /api/import`. */
export const importReportSchema = z.object({
  added: z.number(),
  skipped: z.number().describe('Their ids were stored already.'),
  problems: z.array(z.object({ line: z.number(), problem: z.string() })).describe('Lines are counted from 1.'),
});
export type ImportReport = z.infer<typeof importReportSchema>;
