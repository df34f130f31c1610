/** Lets a transcript's lines be inserted as base64. They are stored as before. */
export const encodedLinesColumns: string[] = [
  'ALTER TABLE transcript_chunks ADD COLUMN IF NOT EXISTS lines_base64 String EPHEMERAL',
  'ALTER TABLE transcript_chunks MODIFY COLUMN lines DEFAULT base64Decode(lines_base64)',
];
