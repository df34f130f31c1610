/** A step's long texts are no longer stored a second time. It points to the pieces of its request that hold them. */
export const textPieceColumns: string[] = [
  'ALTER TABLE step_rows ADD COLUMN IF NOT EXISTS text_pieces Map(UInt32, UUID)',
  'ALTER TABLE pieces ADD COLUMN IF NOT EXISTS exchange_id String CODEC(ZSTD)',
  // The pieces pass through the join, and only the pointers are held in memory.
  `CREATE OR REPLACE VIEW steps AS
   WITH own AS (SELECT * FROM step_rows FINAL WHERE generation = (SELECT max(generation) FROM generations))
   SELECT run_id, call_id, max(own_prompt) AS prompt,
     arrayMap((text, place) -> text || anyMap(found)[place], max(own_texts), arrayEnumerate(max(own_texts))) AS texts
   FROM (
     SELECT run_id, call_id, prompt AS own_prompt, texts AS own_texts, CAST(map(), 'Map(UInt32, String)') AS found FROM own
     UNION ALL
     SELECT run_id, call_id, '', [], map(place, JSONExtractString(text)) FROM pieces JOIN (
       SELECT run_id, call_id, place, hash FROM own ARRAY JOIN text_pieces.keys AS place, text_pieces.values AS hash
     ) AS pointers USING hash
   ) GROUP BY run_id, call_id`,
  // A crash could leave a body that no exchange points to, which then kept its text from being deleted.
  `INSERT INTO sweep_marks SELECT false, 0, hash FROM pieces
   WHERE hash NOT IN (SELECT request_root FROM exchanges UNION ALL SELECT arrayJoin(children) FROM pieces)`,
];
