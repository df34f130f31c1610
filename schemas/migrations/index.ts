import { IS_PLAYBACK } from '../playback.ts';
import { firstTables, view } from './001-first-tables.ts';
import { findingTables } from './002-findings.ts';
import { layerTables } from './002-layers.ts';
import { teamTables } from './002-people.ts';
import { toolTotalColumns } from './002-tool-totals.ts';
import { transcriptTables } from './002-transcripts.ts';
import { encodedLinesColumns } from './003-encoded-lines.ts';
import { textPieceColumns } from './003-text-pieces.ts';

const playbackColumn = 'ALTER TABLE run_rows ADD COLUMN IF NOT EXISTS playback LowCardinality(String)';

/** A view keeps the columns that it was made with, so these come after every change to their tables. */
const viewsMadeAgain = [
  view('calls', 'call_rows', `role != 'other' AND NOT ${IS_PLAYBACK}`),
  view('runs', 'run_rows'),
].map((statement) => statement.replace('VIEW IF NOT EXISTS', 'OR REPLACE VIEW'));

/**
 * The statements that lead from each format to the next. A released migration never changes, and each statement
 * must be safe to run twice, because a crash or a second server may repeat it.
 */
export const MIGRATIONS: string[][] = [
  firstTables,
  [
    ...transcriptTables,
    ...findingTables,
    ...toolTotalColumns,
    ...teamTables,
    playbackColumn,
    ...layerTables,
    ...viewsMadeAgain,
  ],
  [...textPieceColumns, ...encodedLinesColumns],
];

export const FORMAT_VERSION = MIGRATIONS.length;
