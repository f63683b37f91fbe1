import { EMPLOYED, INACTIVE, UNPAID } from "./labour";
import type { Person } from "./people";
import type { ReadmeKind } from "./sample-documents";

export type SampleVersion = {
  /** The folder's name, without `_GLD`. */
  name: string;
  /** An Official Use form unless said. "in-master" puts that form in a master folder beside the version. */
  readme?: ReadmeKind | "in-master";
  /** What the program says changed since the version before. */
  note?: string;
  /** Something wrong in the data, for a later version to correct or a reviewer to find. */
  flaw?: (person: Person) => Person;
  oddity?: "light" | "truncated" | "untidy-doc" | "additional-data" | "copied";
};

const JOB = /^(?:empstat|ocusec|industry|occup|whours|socialsec)/;

function unpaidWorkersInactive(person: Person): Person {
  if (person.lstatus !== EMPLOYED || person.empstat !== UNPAID) return person;
  const withoutJob = Object.fromEntries(Object.entries(person).filter(([variable]) => !JOB.test(variable)));
  return { ...withoutJob, lstatus: INACTIVE, nlfreason: 2 };
}

const noHours = (person: Person): Person => ({ ...person, whours: null });
const noRegions = (person: Person): Person => ({ ...person, subnatid1: null });
// educy is an integer column of the stack, so these values would be lost.
const halfYears = (person: Person): Person => (person.educy === 4 ? { ...person, educy: 4.5 } : person);

/** The whole sample library. A line with only a name is an ordinary, clean version. */
// prettier-ignore
export const sampleVersions: SampleVersion[] = [
  { name: "COL_2018_GEIH_V01_M_V01_A" },
  { name: "COL_2019_GEIH_V01_M_V01_A", flaw: noHours },
  { name: "COL_2019_GEIH_V01_M_V02_A", note: "Weekly hours added for the main job" },
  { name: "COL_2020_GEIH_V01_M_V01_A", oddity: "additional-data" },
  { name: "COL_2021_GEIH_V01_M_V01_A", readme: "in-master" },
  { name: "COL_2022_GEIH_V01_M_V01_A" },

  { name: "EGY_2018_LFS_V01_M_V01_A", readme: "confidential" },
  { name: "EGY_2019_LFS_V01_M_V01_A", readme: "confidential" },

  { name: "GEO_2019_LFS_V01_M_V01_A" },
  { name: "GEO_2020_LFS_V01_M_V01_A" },
  { name: "GEO_2021_LFS_V01_M_V01_A", oddity: "untidy-doc" },
  { name: "GEO_2019-2021_LFS-Panel_V01_M_V01_A" },

  { name: "GHA_2015_LFS_V01_M_V01_A", readme: "open-prose" },
  { name: "GHA_2017_GLSS_V01_M_V01_A", oddity: "light" },
  { name: "GHA_2022_AHIES_V01_M_V01_A", flaw: halfYears },

  { name: "KEN_2019_LFS_V01_M_V01_A", readme: "unfilled" },
  { name: "KEN_2020_LFS_V01_M_V01_A" },
  { name: "KEN_2021_LFS_V01_M_V01_A" },

  { name: "MEX_2018_ENOE_V01_M_V01_A" },
  { name: "MEX_2019_ENOE_V01_M_V01_A", oddity: "copied" },
  { name: "MEX_2020_ENOE_V01_M_V01_A" },
  { name: "MEX_2021_ENOE_v01_M_v01_A", flaw: noRegions },
  { name: "MEX_2021_ENOE_V02_M_V01_A", note: "Rebuilt on the reissued source files, which identify the region" },
  { name: "MEX_2022_ENOE_V01_M_V01_A" },

  { name: "NPL_2014_LFS_V01_M_V01_A", readme: "negated-prose" },
  { name: "NPL_2017_LFS_V01_M_V01_A", oddity: "light" },
  { name: "NPL_2017_LFS_V01_M_V02_A", note: "Harmonized in full from the source files, replacing the GLD-Light file" },

  { name: "PAK_2017_LFS_V01_M_V01_A" },
  { name: "PAK_2018_LFS_V01_M_V01_A" },
  { name: "PAK_2020_LFS_V01_M_V01_A" },
  { name: "PAK_2020_LFS_V01_M_V02_A", oddity: "truncated", note: "Variable labels reviewed" },

  { name: "THA_2020_LFS-Q3_V01_M_V01_A" },
  { name: "THA_2020_LFS-Q4_V01_M_V01_A" },
  { name: "THA_2021_LFS-Q1_V01_M_V01_A" },
  { name: "THA_2021_LFS-Q2_V01_M_V01_A", flaw: unpaidWorkersInactive },
  { name: "THA_2021_LFS-Q2_V01_M_V02_A", note: "Unpaid family workers now count as employed, not as outside the labour force" },
  { name: "THA_2021_LFS-Q3_V01_M_V01_A" },
  { name: "THA_2021_LFS-Q4_V01_M_V01_A" },

  { name: "TZA_2014_ILFS-TAN_V01_M_V01_A" },
  { name: "TZA_2014_ILFS-ZNZ_V01_M_V01_A" },
  { name: "TZA_2020_ILFS-TAN_V01_M_V01_A" },
];

export const isDamagedOnPurpose = (versionName: string | null): boolean =>
  sampleVersions.some(({ name, oddity }) => oddity === "truncated" && `${name}_GLD` === versionName);
