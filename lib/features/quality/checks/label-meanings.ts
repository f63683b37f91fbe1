import { codes } from "@/lib/core/dictionary/codes";
import type { Allowed } from "@/lib/core/dictionary/dictionary-column";

// The words that value labels use for each code, mostly in English, Spanish, French and Portuguese. They are patterns
// of whole words, in lower case and without accents, and `~` stands for any ending. They are tried in order, and each
// takes away the words that it matches, so a phrase comes before its words. Words that can mean several codes list them all.

export type Meaning = [codes: number | number[], words: string];

const YES = "yes|si|sim|oui|ja|da|evet|ya|ndiyo|true|да";
const NO = "no|non|nao|nein|nu|ne|hayır|tidak|hapana|false|none|нет";
const OTHER = "others?|otr[oa]s?|autres?|outr[oa]s?";

/** Words that a label can have without changing its meaning. */
export const FILLER =
  "a|an|and|or|of|the|in|from|for|by|per|every|each|but|is|y|o|e|et|ou|de|del|du|des|da|do|la|le|les|el|en|par|por|cada|" +
  "persons?|people|population|areas?|zon[ae]|sector|secteur|setor|level|reasons?|workers?|occupations?|activities|household|hogar|menage|related|currently";

/** A label with one of these left over says something that these lists do not know. */
export const NEGATION =
  "no|not|non|never|neither|nor|without|except|excluding|cannot|than|sin|sans|sem|nao|pas|ni|ex|former~";

const TOPIC =
  "social|security|seguridad|seguro|securite|sociale|seguranca|previdencia|pension|health|medical|salud|insurance|assurance|maladie|insured|" +
  "asegurad[oa]|assure|covered|coverage|cover|afiliad[oa]|affiliated|contribut~|cotiza~|written|contracts?|contrato|contrat|" +
  "trade|union|unioni[sz]ed|sindica~|syndi~|member|membership|miembro|membre|literate|alfabet[oa]|alfabetizad[oa]|alphabetise|" +
  "read|write|reads|writes|(sabe )?leer|escribir|(sait )?lire|ecrire|attend|attends|attending|enrolled|school|asiste|scolarise|" +
  "migrant|migrante|migrated|moved|underemployed|underemployment|subemplead[oa]|potential (labou?r force|lf)|" +
  "vocational|training|trained|received";
const HELPING = "has|have|had|is|does|did|can|able to|with|con|avec|com|tiene|tem";
const ABOUT_TOPIC = `( (${TOPIC}|${HELPING}|${FILLER}))*`;
const DENIAL =
  "no|not|non|never|without|lacks|cannot|cant|doesnt|unable to|out of|outside|sin|sans|sem|nao|pas|ne sait pas";

// "Not born here" is a yes and "Has enough hours" a no, so most of these must match the whole label.
// prettier-ignore
const yesNo: Meaning[] = [
  [1, `^(${YES})$|^(yes|oui|sim) .*`],
  [0, `^(${NO})$|^((${HELPING}|currently) )*(${DENIAL})${ABOUT_TOPIC}$`],
  [0, "^(illiterate|analfabet[oa]|analphabete|uninsured|uncovered|untrained|nonmigrant|nonmember|nonunion)$"],
  [1, `^((${HELPING}|in|a|currently) )*(${TOPIC})${ABOUT_TOPIC}$`],
  [[0, 1], "hours|horas|heures"],
  [0, "^(without|sin|sans|sem)( .*(?= \\S+$))?"],
  [1, "^(with|con|avec|com)"],
];

const INCOMPLETE = "incomplet~|not complete~|uncompleted|unfinished|inacheve~";
const COMPLETE = "complet~|finished|acheve~|graduate";
const PRIMARY = "primary|primari[ao]|primaire|elementary";
const SECONDARY = "secondary|secundari[ao]|secondaire|high school";
const UNIVERSITY = "universi~";

/** By the codes of educat7. */
// prettier-ignore
const education: Meaning[] = [
  [6, `((higher than|more than|above|post) secondary|tertiary|superior|superieur)( but)? (not|non|no) ${UNIVERSITY}|(non|no) ${UNIVERSITY}( tertiary)?|post secondary non tertiary`],
  [[6, 7], "(higher than|more than|above|post) ?(secondary|secundari[ao]|secondaire)|tertiary|terciari[ao]|higher education|superior|superieur|college"],
  [7, `${UNIVERSITY}( (${INCOMPLETE}) or (${COMPLETE}))?`],
  [[1, 2], `(less than|below|pre) (${PRIMARY})`],
  [[2, 3, 4], `(less than|below) (${SECONDARY})`],
  [[3, 4, 5], `(lower|junior) (${SECONDARY})`],
  [2, `(${PRIMARY}) (${INCOMPLETE})|(${INCOMPLETE}|some) (${PRIMARY})`],
  [4, `(${SECONDARY}) (${INCOMPLETE})|(${INCOMPLETE}|some) (${SECONDARY})`],
  [3, `(${PRIMARY}) (${COMPLETE})|(${COMPLETE}) (${PRIMARY})`],
  [5, `(${SECONDARY}) (${COMPLETE})|(${COMPLETE}) (${SECONDARY})`],
  [[2, 3], PRIMARY],
  [[4, 5], SECONDARY],
  [1, "(no|without|sin|sans|sem) (formal )?(educa~|school~|instruc~|escolari~)|never attended|none|ningun[oa]?|aucun|nenhum"],
  [[], "education|school|some"],
];

/** `groups` has, for each level of educat7, the codes of a shorter list that it can fall in. */
const educationIn = (groups: number[][]): Meaning[] =>
  education.map(([levels, words]) => [[levels].flat().flatMap((level) => groups[level - 1]!), words]);

const AGRICULTURE = "agric~|agropecuari[ao]|farming|forestry|fishing|fishery|hunting";
const MANUFACTURING = "manufactur~";
const SERVICES = "services?|servicios?|servicos?";
const STATE = "government~|gobierno|governo|gouvernement";

// prettier-ignore
const byList: Record<keyof typeof codes, Meaning[]> = {
  yesNo,
  ruralUrban: [
    [[0, 1], "(semi|peri|sub) ?urba~"],
    [0, `^(${NO})$|(not|non|no) urba~|rura~|village|countryside|campo|perdesaan|pedesaan|село|сельск~`],
    [1, `^(${YES})$|(not|non|no) rura~|urba~|city|cities|towns?|ciudad|ville|cidade|perkotaan|город~`],
  ],
  sex: [
    [0, `^(${NO}|f)$|(not|non) male|females?|wom[ae]n|girls?|fem[ei]nin~|mujer~|femmes?|mulher~|perempuan|wanita|kadın|weiblich|жен~`],
    [1, `^(${YES})$|(not|non) female|males?|m[ae]n|boys?|masculin~|hombres?|varon~|hommes?|home[mn]s?|laki laki|pria|erkek|mannlich|муж~`],
  ],
  relationToHead: [
    [[], "(of|to|del|du|do) (the )?(household )?(head|jefe|chef|chefe)"],
    [6, `((${OTHER}) (and |or )?)?((non|not|no|nao) ?(relat~|parientes?|parente?s?)|unrelated)|sans lien( de parente)?`],
    [5, `(${OTHER}) (relatives?|family|parientes?|parente?s?|familiar~)|relatives?`],
    [1, "head|jef[ea]|chefe?|reference person"],
    [2, "spouses?|wife|husband|partner|conyuge|espos[oa]|conjoint~|epou(x|se)|conjuge"],
    [3, "child|children|sons?|daughters?|hij[oa]s?|enfants?|fils|filles?|filh[oa]s?"],
    [4, "parents?|father|mother|padres?|madre|pere|mere|pai|mae"],
    [[5, 6], OTHER],
  ],
  maritalStatus: [
    [2, "(never( been)?|nunca|jamais) (married|casad[oa]|marie~)|single|solter[oa]|celibataire|solteir[oa]"],
    [[2, 3], "unmarried|not married"],
    [3, "living together|cohabit~|(consensual|free|informal) union|union libre|unid[oa]|convivi~|concubin~"],
    [4, "divorc~|separ~"],
    [5, "widow~|viud[oa]|veu(f|ve)|viuv[oa]"],
    [1, "married|casad[oa]|marie~"],
  ],
  difficulty: [
    [4, "(cannot|cant|can not)( do( it)?)?( at all)?|unable|no puede~|incapable"],
    [1, "^(no )*(no|none|sin|aucune|ninguna|pas de)( dific~| diffic~)?$"],
    [3, "a lot|much|mucha|beaucoup|muita"],
    [2, "some|a little|alguna|quelques?|alguma"],
    [[], "yes|si|oui|dific~|diffic~"],
  ],
  originKind: [
    [1, "same admin ?3"],
    [2, "same admin ?2"],
    [3, "same admin ?1"],
    [4, "(other|another|different) admin ?1"],
    [5, "(other|another|foreign) country|abroad|extranjero|etranger"],
    [6, "(within|in) country (admin|area) unknown"],
    [7, "wholly unknown"],
    [[6, 7], "unknown"],
  ],
  moveReason: [
    [1, "famil~|marriage"],
    [2, "educa~|stud(y|ies)|estudios?|etudes"],
    [3, "employment|work|job|trabajo|empleo|travail|emploi|trabalho"],
    [4, "forced( .*)?|forzad[oa]|conflict|disaster|displace~"],
    [5, OTHER],
  ],
  education7: education,
  education5: educationIn([[1], [2], [3], [3], [4], [5], [5]]),
  education4: educationIn([[1], [1, 2], [2], [2, 3], [3], [4], [4]]),
  trainingPlace: [
    [2, "(outside|out of)( the)?( enterprise| firm| company)?|extern~"],
    [1, "(inside|in|within)( the)? (enterprise|firm|company)|internal|in house"],
  ],
  trainingPayer: [
    [3, `(mixed|both|mixto)( .*)?|employer (and )?government`],
    [1, "employer|empleador|employeur"],
    [2, STATE],
    [4, "own( funds)?|self( financed| funded)?"],
    [5, OTHER],
  ],
  labourStatus: [
    [3, "(non|not in|out of|outside( of)?)( the)? (lf|labou?r force|workforce)|nilf|nlf|olf|(economically )?inac?ti[vf]~|(not|non) (economically )?active|" +
      "(fuera de la fuerza|fora da forca) de traba~|hors (de la )?main doeuvre"],
    [[2, 3], "(not|non|no) (employed|working|ocupad[oa]s?)|(without|out of|no) (work|a job|job)|sans emploi|jobless|sin (empleo|trabajo)"],
    [2, "un ?employ~|desocupad~|desemple~|desempreg~|chom(eur|age)~|cesantes?|(seeking|looking for) (work|a job)|job ?seekers?|безработ~"],
    [1, "employed|employment|working|(at|in) work|ocupad[oa]s?|(actifs? )?occupee?s?|emplead[oa]s?|empregad[oa]s?|emploi|занят~"],
    [[1, 2], "(economically )?active|activ[oa]s?|actifs?|labou?r force"],
  ],
  inactivityReason: [
    [1, "stud~|school|education|estudi~|estudante|etudiant~|eleve"],
    [2, "house ?(keep|wi[fv]|work)~|home ?mak~|domestic( duties| work)?|ama de casa|quehaceres|menagere|au foyer"],
    [3, "retir~|pension~|jubilad[oa]|retraite~|aposentad[oa]"],
    [4, "disab~|ill|illness|sick|discapaci~|incapaci~|invalid~|handicap~"],
    [5, OTHER],
  ],
  employmentStatus: [
    [3, "(self ?employed|cuenta propia|independ~) (with|con|avec) (paid )?(employees|empleados|salaries)"],
    [[], "(with|without|no|con|sin|avec|sans) (paid )?(employees|empleados|salaries)"],
    [5, "not classifi~( by status)?"],
    [2, "(unpaid|non ?paid|not paid|contributing)( family)?( employees?)?|family workers?|(trabajador )?(familiar )?(no|nao) remunerad[oa]|sin (pago|remuneracion)|aides? familia~|non remunere~"],
    [4, "self ?employ~|own account|cuenta propia|conta propria|independ~|(propre )?compte( propre)?"],
    [3, "employers?|empleador~|employeurs?|empregador~|patron~"],
    [1, "(paid|wage|salaried) (employees?|earners?|workers?|employment)|asalariad~|assalariad~|salarie~"],
    [[1, 2], "employees?|emplead[oa]s?|empregad[oa]s?"],
    [5, OTHER],
  ],
  sector: [
    [4, "public or state owned( .*)?|(cannot|cant) distinguish"],
    [2, "(non|no) (government~|gubernamental)|privat~|privad[oa]|prive|ngos?|ong"],
    [3, "(state|government|publicly) owned( enterprises?)?|(public|state) (enterprises?|compan~|corporations?)|parastatal|soes?|empresas? (publica|estatal)~|entreprises? publiques?"],
    [[1, 4], `public[oa]?|(central )?(${STATE})|army`],
  ],
  industry10: [
    [4, "(public )?utilit~|electrici~|gas|water"],
    [9, "public admin~|administra~( publi~)?|defen[cs]e"],
    [10, `(${OTHER})( (${SERVICES}))?|unspecified`],
    [1, AGRICULTURE],
    [2, "mining|quarrying|mineria|minas|mines|extracti~"],
    [3, MANUFACTURING],
    [5, "constru~|btp"],
    [6, "commerce|comercio|trade|wholesale|retail|hotels?|restaurants?"],
    [7, "transport~|comm?unica~|storage"],
    [8, "financ~|business|real estate|insurance"],
    [[], SERVICES],
  ],
  industry4: [
    [[3, 4], `((${OTHER}) )?(${SERVICES})|tertiary`],
    [1, `${AGRICULTURE}|primary`],
    [2, `industr~|${MANUFACTURING}|secondary`],
    [4, `${OTHER}|unspecified`],
  ],
  skill: [
    [2, "medium|middle|mid|semi ?skilled|medi[oa]|moyen~"],
    [1, "low|unskilled|baj[oa]|faible|baix[oa]"],
    [3, "high|highly|alt[oa]|eleve~"],
    [[], "skill~"],
  ],
  occupation: [
    [3, "associate professionals?|technici~|tecnic[oa]s?|professions intermediaires|profesionales de nivel medio"],
    [1, "managers?|legislators?|senior officials?|director~|directeurs?|gerentes?|dirigentes?"],
    [2, "professionals?|profesionales|profissionais|professions intellectuelles"],
    [4, "clerks?|clerical( support)?|administrati~|oficin~"],
    [9, "elementary|elementa(les|ires|res)|unskilled|labou?rers?"],
    [5, `${SERVICES}|(market )?sales|vende~`],
    [6, `(skilled )?(${AGRICULTURE})|farmers?`],
    [7, "crafts?~|trades|artesan~|artisan~"],
    [8, "(plant and )?(machine )?operators?|assemblers?|operador~|conducteurs?"],
    [10, "armed forces|military|army|militar~|fuerzas armadas|forces armees|forcas armadas"],
    [99, OTHER],
  ],
  payPeriod: [
    // The team's own programs read code 4 both as two months and as twice a month.
    [[3, 4], "(twice|two times)( a| per)? month~|(semi|half) ?month~|quincen~|quinzen~|quinzaine|15 days|bimensu~"],
    [4, "bi ?monthly|(two|2) months|bimestr~|(dos|deux) (meses|mois)"],
    [3, "bi ?weekly|(two|2) weeks|every other week|fortnight~|14 days|catorcena~|(dos|deux) sema~"],
    [7, "(six|6) months|(half|semi|bi)( a)? ?(year~|annual~)|twice( a| per)? year~|semest~"],
    [6, "quarter~|(three|3) months|trimest~"],
    [8, "year|yearly|ann?ual~|annuel~|12 months|ano|annee"],
    [5, "month|monthly|mensual~|mensuel~|mensal|mes|mois"],
    [2, "week|weekly|semana|semanal~|hebdomadaire|semaine"],
    [1, "day|daily|diari[oa]|dia|jour|journalier|quotidien"],
    [9, "hour|hourly|hora|horario|heure|horaire"],
    [10, OTHER],
  ],
};

export const meanings: ReadonlyMap<Allowed, readonly Meaning[]> = new Map(
  Object.entries(byList).map(([list, words]) => [codes[list as keyof typeof codes], words]),
);
