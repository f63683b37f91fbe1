export const UUID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;

/** Numbers that depend on what else a server has done. Whether each comes as a number or as text still counts. */
const COUNTED = ["id", "sid", "uid", "project_id", "resource_id", "survey_id", "total_downloads"];

const varying: [RegExp, string][] = [
  [/https?:\/\/(127\.0\.0\.1:\d+|(editor|nada)\.example)/g, "<site>"],
  [/(<editor root>\/datafiles\/editor\/5000|\/srv\/editor\/datafiles\/editor)\/[\w-]+/g, "<project folder>"],
  [/<nada root>|\/srv\/nada/g, "<nada root>"],
  [UUID, "<uuid>"],
  [/\b([0-9a-f]{32}){1,2}\b/g, "<hash>"],
  [/^\d{4}-\d\d-\d\dT[\d:]{8}\+00:00$/, "<iso time>"],
  [/^\d{4}-\d\d-\d\d [\d:]{8}$/, "<sql time>"],
  [/^\d{10}$/, "<seconds>"],
  [/^(worker|job)-[\d.-]+$/, "<$1>"],
  [/^[\d.]+ K?B$/, "<size>"],
  [/(catalog\/|download\/\d+\/|already exists\. |ALREADY_EXISTS: )\d+/g, "$1<id>"],
  [/download\/\d+/, "download/<id>"],
  [/(Failed to connect to) .*/, "$1 <data service>"],
  [/^(\d+\.\d{10})\d+$/, "$1"],
];

/** A reply with only its ids, times, hosts and folders masked. Every key, type, message and other value is kept. */
export function comparable(value: unknown, key = "") {
  if (typeof value === "number" || typeof value === "string") {
    if (COUNTED.includes(key) && /^\d+$/.test(String(value))) return `<${typeof value}>`;
    if (typeof value === "number") return key.endsWith("_at") ? "<number of seconds>" : value;
    return varying.reduce((text, [pattern, mask]) => text.replace(pattern, mask), value);
  }
  if (typeof value !== "object" || value === null) return value;
  if (!Array.isArray(value)) {
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, comparable(inner, name)]));
  }
  // A folder is listed in no order.
  const items = key === "files" ? value.toSorted((a, b) => a.name.localeCompare(b.name)) : value;
  return items.map((item) => comparable(item));
}

/** The lines of an HTML page that say what went wrong. */
export const headlines = (html: string) => html.match(/<(title|h4|p(?=>Message))>.*/g);
