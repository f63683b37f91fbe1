import type { Span } from "./reading";
import { anyOf, phrase, spansOf, type Sentence } from "./sentences";

const few = String.raw`(?:[\w'-]+ ){0,3}?`;
// The apostrophe may be missing, or be whatever another keyboard or code page made of it.
const not = anyOf(
  "not|never|cannot|no longer",
  String.raw`(?:ca|wo|do|does|must|should|is|are|has|have)n(?:[^\w\s]\S{0,2})?t`,
);
const consent = "(?:approval|permission|authori[sz]ation|clearance)";
const passOn =
  "(?:shar(?:e|ed|ing)|(?:re-?)?distribut\\w+|circulat\\w+|disseminat\\w+|forward(?:ed)?|pass(?:ed)? (?:it |them )?on|disclos\\w+)";
const insiders = "(?:team|unit|project|department|group|people|persons|individuals|users|researchers|staff|members)";

/** Looks only at the words just before or just after a match. */
const endingIn = (...sources: string[]): RegExp => new RegExp(`${phrase(...sources).source}[\\s-]*$`, "i");
const startingWith = (...sources: string[]): RegExp => new RegExp(`^[\\s,]*${phrase(...sources).source}`, "i");

const NEGATED = endingIn(
  `${anyOf(not, "no|non|nothing|without|neither|nor")}(?: (?:is|be|been|any|special|prior|further|considered|contain|include))*`,
);
const PAST = /\b(?:formerly|previously|used\s+to\s+be|(?:previous|former|earlier)\s+classification(?::|\s+was))\s*$/i;
const ABOUT_RESPONDENTS = endingIn(
  `(?:respondents?|identit(?:y|ies)|identifiers|names|addresses|answers|responses)'?(?: (?:are|is|remain|stay|kept|strictly))*`,
);
const OF_RESPONDENTS = startingWith("identifiers|variables|fields|details");
// Official Use data stay inside the Bank, so saying that restricts nothing further.
const bank = "(?:the )?(?:world bank(?: group)?|bank|wbg?)";
const clauseEnd = String.raw`(?=\s*$)`;
const BANK_WIDE = startingWith(
  `(?:(?:it|them|the data|these data) )?${anyOf(`outside (?:of )?${bank}`, "externally|publicly", "with (?:third parties|the public)")}${clauseEnd}`,
  `(?:all )?${bank} staff(?: only)?${clauseEnd}`,
);

type Restriction = { wording: RegExp; unlessAfter?: RegExp[]; unlessBefore?: RegExp[] };

const restrictions: Restriction[] = [
  { wording: phrase("confidential"), unlessAfter: [NEGATED, PAST, ABOUT_RESPONDENTS], unlessBefore: [OF_RESPONDENTS] },
  // The form's code, where a wrapped or reshaped line has parted it from its field.
  { wording: /\bCONF\b/g, unlessAfter: [NEGATED, PAST] },
  {
    wording: phrase("restricted|limited release|embargo(?:ed)?|non[\\s-]*disclosure|nda"),
    unlessAfter: [NEGATED, PAST, endingIn("(?:sample|analysis|coverage|module|questions?) (?:is|are)")],
    unlessBefore: [startingWith(`to (?:all )?${bank} staff(?: only)?${clauseEnd}`, "to (?:ages?|urban|rural)")],
  },
  {
    wording: phrase(
      "(?:needs? to|must|has to|have to) (?:be )?(?:approved?|authori[sz]ed?)",
      `(?:needs?|requires?|subject to|pending|awaiting|only with|ask for|obtain) ${few}${consent}`,
      `${consent} ${few}(?:must be|(?:is )?(?:pending|required|needed))(?<!not \\w+)`,
      "case[\\s-]+by[\\s-]+case",
    ),
    unlessAfter: [NEGATED],
  },
  { wording: phrase(`${not} ${few}${passOn}`, "no (?:sharing|(?:re-?)?distribution)"), unlessBefore: [BANK_WIDE] },
  {
    wording: phrase(
      `${not} ${few}(?:official use|free to (?:use|share))`,
      `(?:must|may|can|should) not be used(?! to)`,
    ),
  },
  {
    wording: phrase(
      `(?:limited|reserved|exclusive) (?:to|for) ${few}${insiders}`,
      `only (?:by|for|to|with|within) (?!${bank} staff|staff)${few}${insiders}`,
      `only the ${few}${insiders} (?:may|can)`,
      "(?:team|unit|project) (?:use )?only",
      `no other ${insiders}s?`,
    ),
    unlessAfter: [NEGATED],
  },
  {
    wording: phrase(
      `(?:${consent}|access|licen[cs]e|agreement|classification) ${few}(?:withdrawn|revoked|expired|suspended|${not} (?:yet )?(?:been )?(?:granted|confirmed))`,
      `(?:withdr[ae]wn?|revoked|suspended) ${few}(?:${consent}|access|licen[cs]e)`,
    ),
  },
];

const CONTEXT = 80;
/** Emphasis, quotation marks and the margin of a quoted email. They hide no restriction, and excuse none. */
const DECORATION = /[*`"\\>]/g;
/** After "Public: no", a new paragraph, or a line that starts with a capital, is not what was negated. */
const NEW_STATEMENT = /[\r\n][\s-]*\p{Lu}$|\n\s*\n\s*.$/u;

/** Wording that plainly keeps the data from staff in general. */
export function restrictionsIn(sentence: Sentence): Span[] {
  // The form's values, such as STRICTLY_CONFIDENTIAL, appear in notes too.
  const text = sentence.text.replaceAll("_", " ");
  const bare = { ...sentence, text: text.replace(DECORATION, " ") };
  return restrictions.flatMap(({ wording, unlessAfter = [], unlessBefore = [] }) =>
    spansOf(wording, bare).filter((span) => {
      const [start, end] = [span.start - sentence.start, span.end - sentence.start];
      const before = text.slice(Math.max(0, start - CONTEXT), start);
      // Nor does a new paragraph excuse what ended the last.
      const [after = ""] = text.slice(end, end + CONTEXT).split(/\n\s*\n|\r\s*\r/);
      const excuses = NEW_STATEMENT.test(before + text.charAt(start)) ? [] : unlessAfter;
      return !excuses.some((excuse) => excuse.test(before)) && !unlessBefore.some((excuse) => excuse.test(after));
    }),
  );
}

/** Wording about access that may be a limit. It decides nothing, but a person should see it. */
export const DOUBT = phrase(
  `${not} ${few}(?:public(?:ly)?|free(?:ly)?|open(?:ly)?|available|allowed|permitted|cleared|released?|publish(?:ed)?|used?|${passOn})`,
  `(?<!\\bno )(?:${consent}|restrictions?)`,
  "(?<!\\bnot )confiden[ct]ial(?!ity)|sensitive|secret|private|proprietary|prohibited|forbidden|withdrawn|revoked|expire[ds]",
  "licen[cs]ed?|agreement|mou|(?:on|upon) request|named staff",
  // The same in the languages of GLD's other producers.
  "confidenciales|confidentiel(?:le)?s?|reservad[oa]s?|restringid[oa]s?|restrit[oa]s?|restreinte?s?|sigilos[oa]s?",
  "(?:no|não) (?:distribuir|compartir|compartilhar|divulgar)|ne pas (?:diffuser|partager)",
);

/** Words that bring up access at all. A README that has one is not silent, even if no rule understands it. */
export const ACCESS_TOPIC = phrase(
  `${passOn}|(?<!data\\s)access(?:ed|ible)?|approv\\w+|consent|allow(?:ed|s)?|permit(?:ted|s)?|releas(?:e|ed)`,
  "only|solely|exclusively|internal(?:ly)?|outside|staff|nobody|no one|anyone|keep|terms|conditions|classifi(?:ed|cation)",
  "do not|don't|must not|may not|cannot|can't|never",
);
