import { storedName } from "./files";
import { columns, now } from "./values";

/** A resource only names its file, which may not be there. */
export type Resource = {
  id: number;
  dctype: string;
  title: string;
  filename: string | null;
  changed: number;
  /** Set when the Editor made the file itself. */
  bundle?: "zip";
};

const TEXT =
  "dctype title subtitle author dcdate country language id_number contributor publisher rights description abstract " +
  "toc subjects filename dcformat";

const TYPES = {
  dat: "Database",
  "dat/micro": "Microdata File",
  "doc/adm": "Document, Administrative",
  "doc/anl": "Document, Analytical",
  "doc/oth": "Document, Other",
  "doc/qst": "Document, Questionnaire",
  "doc/ref": "Document, Reference",
  "doc/rep": "Document, Report",
  "doc/tec": "Document, Technical",
  prg: "Program",
  tbl: "Table",
  web: "Web Site",
};

const FORMATS = {
  "application/pdf": "Document, PDF",
  "application/x-stata": "Data, Stata",
  "application/zip": "Compressed, ZIP",
  "text/plain": "Document, Plain",
};

/** A code that is not known, such as dat/oth, is kept as it came. */
const spelt = (labels: object, code: string) => (code in labels ? `${labels[code]} [${code}]` : code);

/** A resource may also be a link, or name nothing. */
export const namesFile = ({ filename }) => Boolean(filename) && !/^https?:\/\//.test(filename);

/** The columns that a caller has set, as they are stored. */
export function resourceFields(sent) {
  const fields = {
    ...sent,
    dctype: spelt(TYPES, sent.dctype),
    dcformat: spelt(FORMATS, sent.dcformat),
    filename: namesFile(sent) ? storedName(sent.filename) : sent.filename,
  };
  const set = Object.entries(columns(TEXT, fields)).filter(([, value]) => value !== null);
  return { ...Object.fromEntries(set), changed: now() } as Omit<Resource, "id">;
}

export const resourceColumns = (resource: Resource) => columns(`${TEXT} changed`, resource);

export function missingFields({ dctype, title }) {
  const errors = {
    ...(dctype ? {} : { dctype: "The Resource Type field is required." }),
    ...(title ? {} : { title: "The Title field is required." }),
  };
  return Object.keys(errors).length > 0 ? errors : null;
}
