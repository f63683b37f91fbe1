-- AlterTable
ALTER TABLE "Publication" ADD COLUMN     "isTooOpen" BOOLEAN;

-- Only a variable that has values counts as unknown now. A revision with no profile keeps its whole list.
UPDATE "Revision" r SET "unknownColumns" = ARRAY(
  SELECT name FROM unnest(r."unknownColumns") WITH ORDINALITY AS unknown (name, place)
  WHERE NOT p.variables::jsonb @> jsonb_build_array(jsonb_build_object('name', name, 'missingShare', 1))
  ORDER BY place)
FROM "Profile" p WHERE p."revisionId" = r.id AND r."unknownColumns" <> '{}';
