import { describe, expect, test } from "vitest";
import { codes } from "@/lib/core/dictionary/codes";
import { mislabelled } from "@/lib/features/quality/checks/value-labels";
import { profileRows, resultOf } from "@/tests/features/quality/profile/survey-file";

/** Labels in the order of the list's codes. */
function labelsOf(list, words: string) {
  const keys = Object.keys(codes[list].labels);
  return Object.fromEntries(words.split("|").map((label, i) => [keys[i], label]));
}

/** Plain enough that a swap or a shift must be noticed. */
// prettier-ignore
const plain = {
  sex: ["Female|Male", "0. FEMALE|1. MALE", "Woman|Man", "Mujer|Hombre", "Féminin|Masculin", "Mulher|Homem", "No|Yes", "Женский|Мужской", "Not male|Male"],
  ruralUrban: ["Rural|Urban", "0 - Rural area|1 - Urban area", "Milieu rural|Milieu urbain", "Non-urban|Urban", "Village|Town", "Área rural|Área urbana"],
  yesNo: [
    "No|Yes", "Non|Oui", "Não|Sim", "No|Sí", "Without contract|With contract", "Without health insurance|With health insurance",
    "Without social security|With social security", "Not union member|Union member", "Not a union member|Union member",
    "Not covered|Covered", "Illiterate|Literate", "Uninsured|Insured", "Has no contract|Has a contract", "Sin contrato|Con contrato",
    "Sans contrat|Avec contrat", "Cannot read and write|Can read and write", "Not attending|Attending school", "Non-migrant|Migrant",
    "Without a provident fund|With a provident fund", "Doesn't have a contract|Has contract", "Not underemployed|Underemployed",
  ],
  labourStatus: [
    "Employed|Unemployed|Non-LF", "Working|Looking for work|Not in the labor force", "Ocupado|Desocupado|Inactivo", "Actif occupé|Chômeur|Inactif",
    "Employed|Unemployed|Out of labour force", "Ocupado|Desempregado|Fora da força de trabalho", "In employment|In unemployment|Economically inactive",
  ],
  employmentStatus: [
    "Paid employee|Non-paid employee|Employer|Self-employed|Other, workers not classifiable by status",
    "Wage worker|Contributing family worker|Employer|Own-account worker|Other",
    "Asalariado|Trabajador familiar no remunerado|Empleador|Cuenta propia|Otro", "Salarié|Aide familial|Employeur|Indépendant|Autre",
  ],
  relationToHead: [
    "Head of household|Spouse|Children|Parents|Other relatives|Other and non-relatives",
    "Chef de ménage|Conjoint du chef|Enfant|Père ou mère|Autres parents|Sans lien de parenté",
  ],
  maritalStatus: ["Married|Never Married|Living together|Divorced/Separated|Widowed", "Casado(a)|Soltero(a)|Unión libre|Separado(a)|Viudo(a)"],
  difficulty: ["No – no difficulty|Yes – some difficulty|Yes – a lot of difficulty|Cannot do at all"],
  originKind: ["From same admin3 area|From same admin2 area|From same admin1 area|From other admin1 area|From other country|Within country, admin unknown|Wholly unknown"],
  moveReason: ["Family reasons|Educational reasons|Employment|Forced (political reasons, natural disaster, …)|Other reasons"],
  education7: ["No education|Primary incomplete|Primary complete|Secondary incomplete|Secondary complete|Higher than secondary but not university|University incomplete or complete"],
  education5: ["No education|Primary incomplete|Primary complete but secondary incomplete|Secondary complete|Some tertiary/post-secondary"],
  education4: ["No education|Primary|Secondary|Post-secondary", "Ninguno|Primaria|Secundaria|Superior"],
  trainingPlace: ["Inside Enterprise|External"],
  trainingPayer: ["Employer|Government|Mixed Employer/Government|Own funds|Other"],
  inactivityReason: ["Student|Housekeeper|Retired|Disabled|Other", "Estudiante|Ama de casa|Jubilado|Discapacitado|Otro"],
  sector: ["Public Sector, Central Government, Army|Private, NGO|State owned|Public or State-owned, but cannot distinguish"],
  industry10: ["Agriculture|Mining|Manufacturing|Public utilities|Construction|Commerce|Transport and Comnunications|Financial and Business Services|Public Administration|Other Services, Unspecified"],
  industry4: ["Agriculture|Industry|Services|Other", "Agricultura|Industria|Servicios|Otros"],
  skill: ["Low skill|Medium skill|High skill", "Unskilled|Semi-skilled|Highly skilled"],
  occupation: ["Managers|Professionals|Technicians|Clerks|Service and market sales workers|Skilled agricultural|Craft workers|Machine operators|Elementary occupations|Armed forces|Others"],
  payPeriod: [
    "Daily|Weekly|Every two weeks|Bimonthly|Monthly|Trimester|Biannual|Annually|Hourly|Other",
    "Diario|Semanal|Catorcenal|Bimestral|Mensual|Trimestral|Semestral|Anual|Por hora|Otro",
  ],
};

/** Right too, in words that could mislead. */
// prettier-ignore
const awkward = {
  sex: ["M|H", "F|M", "女|男", "Mwanamke|Mwanaume", "Not a man|Not a woman", "Frau|Mann"],
  ruralUrban: ["Rural and semi-urban|Urban", "Rest of the country|Capital city and towns", "Small towns and villages|Cities", "Outside urban areas|Urban", "Estate or rural|Peri-urban"],
  yesNo: [
    "Has enough hours|Not enough hours", "Born here|Not born here", "Fully employed|Underemployed", "Verbal contract|Written contract",
    "Other inactive|Not seeking but available", "Ne|Ano", "Tak|Ya", "Nie|Tak", "No, never|Yes, but not written", "Informal|Formal",
    "Contract: no|Contract: yes", "With no contract|With a contract of no fixed term", "Dropped out of school|In school", "Can read only|Can read and write",
    "With verbal agreement|With written contract", "With full hours|Without full hours, and wants more",
  ],
  labourStatus: ["Has a job|Not employed, seeking work|Not working, not seeking work", "Active, employed|Active, unemployed|Neither employed nor unemployed", "Bekerja|Pengangguran|Bukan angkatan kerja", "Employed|Not working|Outside the labour force"],
  employmentStatus: [
    "Employee|Family worker|Self-employed with employees|Self-employed without employees|Member of a cooperative",
    "Works for an employer|Unpaid employee|Owner with paid employees|Own account|Apprentice",
  ],
  relationToHead: ["Jefe|Esposa del jefe|Hijo del jefe|Padres o suegros|Otro pariente|No pariente", "Head|Head's wife|Head's child|Parent of head or spouse|Son-in-law, grandchild or other relative|Servant"],
  maritalStatus: ["Currently married|Single|Unmarried partner|Formerly married|Spouse died", "Married|Not married|Living as married|Married but separated|Widower"],
  education7: ["Illiterate|Less than primary|Primary|Lower secondary|Upper secondary|Technical college|Higher education"],
  education4: ["None or primary incomplete|Primary complete, secondary incomplete|Secondary complete|Higher than secondary", "Less than primary|Less than secondary|High school|University"],
  sector: ["Government|Non-governmental|Public enterprise|Public", "Public|Not public|Government-owned company|Other"],
  industry10: ["Agriculture, hunting, fishing|Mining and quarrying|Manufacturing|Electricity, gas and water|Construction|Wholesale, retail, hotels|Transport, storage|Finance, insurance, real estate|Public services|Community and personal services"],
  industry4: ["Primary|Secondary|Market services|Other services", "Agriculture|Non-agricultural industry|Services|Not classified"],
  occupation: ["Legislators, senior officials and managers|Professionals|Technicians and associate professionals|Clerical support workers|Service workers and shop and market sales workers|Skilled agricultural, forestry and fishery workers|Craft and related trades workers|Plant and machine operators, and assemblers|Elementary occupations|Armed forces occupations|Not classified"],
  payPeriod: ["Daily|Weekly|Every two weeks|Twice monthly|Monthly|Quarterly|Every six months|Annually|Hourly|Other", "1 day|1 week|2 weeks|2 months|1 month|3 months|6 months|12 months|1 hour|Piece rate"],
};

const casesOf = (sets: Record<string, string[]>) =>
  Object.entries(sets).flatMap(([list, all]) => all.map((words) => [list, words]));
const own = Object.keys(codes).map((list) => [list, Object.values(codes[list].labels).join("|")]);

test("right labels are no error, in any words", () => {
  const refused = [...own, ...casesOf(plain), ...casesOf(awkward)].filter(
    ([list, words]) => mislabelled(codes[list], labelsOf(list, words)).length > 0,
  );
  expect(refused).toEqual([]);
});

test("any two labels that are swapped, and any shift, are an error", () => {
  const missed = [...own, ...casesOf(plain)].flatMap(([list, words]) => {
    const labels = words.split("|");
    const swaps = labels.flatMap((a, i) => labels.slice(0, i).map((b, j) => labels.with(i, b).with(j, a)));
    return [...swaps, [...labels.slice(1), labels[0]]]
      .map((wrong) => wrong.join("|"))
      .filter((wrong) => mislabelled(codes[list], labelsOf(list, wrong)).length === 0);
  });
  expect(missed).toEqual([]);
});

describe("in a file", () => {
  const resultFor = async (name, values, labels) => {
    const rows = values.map((value) => ({ [name]: value }));
    return resultOf(await profileRows(rows, { labels: { [name]: labels } }), "value-labels");
  };

  // prettier-ignore
  test.each([
    ["one wrong label", "lstatus_year", [1, 2], { 1: "Employed", 2: "Inactive" }, "flagged"],
    ["labels that start at 1", "urban", [0, 1], { 1: "Rural", 2: "Urban" }, "flagged"],
    ["labels that start at 0", "lstatus", [1, 2, 3], { 0: "Employed", 1: "Unemployed", 2: "Non-LF" }, "flagged"],
    ["the questionnaire's codes", "union", [1, 2], { 1: "Yes", 2: "No" }, "flagged"],
    ["a label that no row uses, outside the dictionary", "union", [0, 1], { 1: "Yes", 2: "No" }, "passed"],
    ["labels for no answer", "union", [0, 8, 9], { 8: "No sabe", 9: "Not stated" }, "passed"],
    ["a second kind of other", "nlfreason", [5, 6], { 5: "Discouraged", 6: "Other" }, "passed"],
    ["an empty variable", "male", [null], { 0: "Male", 1: "Female" }, "not-checked"],
  ])("%s", async (_, name, values, labels, status) => {
    expect((await resultFor(name, values, labels)).status).toBe(status);
  });

  test("the result names the variable, and quotes only the dictionary", async () => {
    expect(
      await resultFor("socialsec", [0, 1, null], { 0: "With social security", 1: "Without social security" }),
    ).toMatchObject({
      observed: 'In socialsec, code 0 should mean "no", but its label means "yes".',
      rowsAffected: 2,
      faults: ["socialsec"],
    });
  });
});
