// No list of forbidden words could cover every way to take a permission back. So this is a small grammar of
// what is known to be harmless, and a text opens the data only if every sentence of it is in the grammar.
import { anyOf, phrase, type Sentence } from "./sentences";

// Placeholders in the grammar, for words that no list could hold.
const NAME = "§";
const ACRONYM = "¤";
const LINK = "¶";

const MAX_SENTENCE = 300;
const DOCUMENT = /\.(?:pdf|docx?|pptx?)$|questionnaire|report/i;

const data = anyOf(
  "(?:(?:the|this|these) )?(?:(?:raw|original|harmoni[sz]ed) )?(?:survey )?" +
    anyOf("micro[ -]?data", "data(?: ?sets?| files?)?", "files?", "survey"),
  "it|they",
);
const staff = "(?:(?:world )?bank |wbg? )?staff(?: members?)?";

const names = `${NAME}(?: ${NAME})?`;
const office = anyOf(
  "(?:statistics|statistical) (?:office|agency|bureau|institute|service)",
  "ministry|government|producer|nso|ilo",
);
const institute = `(?:ministry|bureau|institute|office|department) (?:of|for) (?:statistics|labou?r|${names})`;
const provider = `(?:the )?(?:national |central )?${anyOf(`(?:${NAME} )?${office}`, institute, ACRONYM)}`;
const site = anyOf(
  `(?:${provider}(?:'s)? |the |its |their )(?:official )?(?:web ?site|site|web ?page|(?:data )?portal)(?: of ${provider})?`,
  LINK,
);
const months = "january february march april may june july august september october november december".split(" ");
const when = String.raw`(?:in|on) (?:\d{1,2} )?(?:${anyOf(...months)} (?:\d{1,2}, )?)?\d{4}(?:-\d\d-\d\d)?`;

const openState = anyOf(
  "(?:publicly|freely|openly)(?: and (?:publicly|freely))? (?:available|accessible|downloadable)",
  `(?:available|open) (?:publicly|freely|to (?:the public|everyone|anyone|all ${staff}))`,
  "in the public domain",
  "free to (?:use|share|download)(?: and (?:use|share))?",
  "(?:(?:cleared|approved) )?for official use(?: only)?",
  "official use only",
);
const mayBe = "(?:can|may) be";
const passedOn = "(?:shared|used|downloaded|distributed)";
const openAct = anyOf(
  `${mayBe} ${anyOf(`${passedOn} freely`, `freely ${passedOn}`, `${passedOn} (?:with|by) (?:all|any) ${staff}`)}`,
  "(?:is|are) (?:public|open data)",
);
const openToAll = `(?:anyone|(?:all|any) ${staff}) (?:can|may) (?:use|access|download|work with)`;

/** Wording that would permit use, if it is about the data and nothing takes it back. */
export const PERMISSION = phrase(openState, openAct, openToAll);

// A date or a place may say where the data came from. On a permission either would be a limit, so only a site is allowed.
const where = `(?: online)?(?: (?:on|from|at) ${site})?`;
const permits = anyOf(
  `(?:(?:${data} )?(?:is|are) )?${openState}${where}`,
  `(?:${data} )?${openAct}${where}`,
  `${openToAll} ${data}`,
);
const givesOrigin = anyOf(
  `(?:${data} (?:was |were )?)?(?:downloaded|taken|obtained|received|retrieved|comes?)(?: directly)?(?: ${when})? from ${anyOf(site, provider)}(?: ${when})?`,
  `(?:${data} (?:was |were )?)?(?:provided|produced|published|collected) by ${provider}(?: ${when})?`,
  `source: ${anyOf(site, provider)}`,
  "given to us(?: for internal use(?: only)?)?",
  "where is this data from\\?",
);
const reassures = anyOf(
  `(?:${data} )?(?:is|are) (?:not confidential|anonymi[sz]ed|synthetic)`,
  "(?:identifiers|names(?: and addresses)?) (?:were|have been) (?:dropped|removed)(?: to protect (?:respondent )?(?:confidentiality|privacy))?",
  "there are no restrictions|no restrictions apply",
  "please cite the (?:source|producer)",
);

const clause = anyOf(permits, givesOrigin, reassures);
const HARMLESS = new RegExp(`^${clause}(?:(?:,|,? (?:and|so|where)) ${clause}){0,3}$`);
const VOCABULARY = new Set(HARMLESS.source.match(/[a-z]+/g));

/** Whether a sentence only permits use, says where the data came from, or reassures. */
export function isHarmless({ text }: Sentence): boolean {
  const sentence = text.trim();
  if (sentence.length > MAX_SENTENCE || [NAME, ACRONYM, LINK].some((sign) => sentence.includes(sign))) return false;
  const clauses = withPlaceholders(sentence).replace(/\s*[\r\n]\s*(?=\p{Lu})/gu, ", ");
  return HARMLESS.test(clauses.toLowerCase().replace(/\s+/g, " "));
}

function withPlaceholders(sentence: string): string {
  // A link to a document would make the document the thing that is open.
  const linked = sentence.replace(/\b(?:https?:\/\/|www\.)[^\s,]+/g, (link) => (DOCUMENT.test(link) ? link : LINK));
  if (!/[a-z]/.test(linked)) return linked;
  return linked.replace(/(?<=\S )\p{Lu}\p{L}*/gu, (word) => {
    if (VOCABULARY.has(word.toLowerCase())) return word;
    return /^[A-Z]{2,7}$/.test(word) ? ACRONYM : NAME;
  });
}
