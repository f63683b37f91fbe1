/** A country's labour market in one year. The figures are invented to look plausible; they estimate nothing. */
export type Economy = {
  millions: number;
  /** Children in a household, on average. */
  children: number;
  urban: number;
  /** Mean years of schooling of young adults. */
  schooling: number;
  /** Participation of men and of women aged 25 to 54. */
  men: number;
  women: number;
  unemployment: number;
  /** The share of rural workers who farm. */
  farming: number;
  /** A typical month's pay, in the local currency. */
  pay: number;
  currency: string;
  regions: string[];
};

const BASE_YEAR = 2018;

// prettier-ignore
const economies: Record<string, Economy> = {
  COL: { millions: 49,  children: 1.4, urban: 0.78, schooling: 11,  men: 0.95, women: 0.7,  unemployment: 0.09,  farming: 0.6,  pay: 900_000, currency: "Colombian peso",     regions: ["Andina", "Caribe", "Pacífica", "Orinoquía"] },
  EGY: { millions: 98,  children: 2.2, urban: 0.43, schooling: 10,  men: 0.94, women: 0.22, unemployment: 0.08,  farming: 0.38, pay: 2_400,   currency: "Egyptian pound",     regions: ["Cairo", "Lower Egypt", "Upper Egypt", "Frontier"] },
  GEO: { millions: 3.7, children: 1.1, urban: 0.58, schooling: 13,  men: 0.86, women: 0.64, unemployment: 0.14,  farming: 0.5,  pay: 850,     currency: "Georgian lari",      regions: ["Tbilisi", "Imereti", "Kakheti", "Adjara"] },
  GHA: { millions: 30,  children: 2.2, urban: 0.55, schooling: 9,   men: 0.9,  women: 0.83, unemployment: 0.05,  farming: 0.62, pay: 750,     currency: "Ghanaian cedi",      regions: ["Greater Accra", "Ashanti", "Volta", "Northern"] },
  KEN: { millions: 49,  children: 2.3, urban: 0.28, schooling: 9,   men: 0.92, women: 0.82, unemployment: 0.05,  farming: 0.55, pay: 12_000,  currency: "Kenyan shilling",    regions: ["Nairobi", "Rift Valley", "Coast", "Nyanza"] },
  MEX: { millions: 124, children: 1.6, urban: 0.78, schooling: 11,  men: 0.95, women: 0.56, unemployment: 0.035, farming: 0.48, pay: 6_200,   currency: "Mexican peso",       regions: ["Centro", "Norte", "Occidente", "Sur"] },
  NPL: { millions: 28,  children: 2,   urban: 0.35, schooling: 8,   men: 0.8,  women: 0.42, unemployment: 0.1,   farming: 0.45, pay: 15_000,  currency: "Nepalese rupee",     regions: ["Bagmati", "Koshi", "Lumbini", "Karnali"] },
  PAK: { millions: 212, children: 3.2, urban: 0.37, schooling: 7,   men: 0.97, women: 0.27, unemployment: 0.055, farming: 0.56, pay: 17_000,  currency: "Pakistani rupee",    regions: ["Punjab", "Sindh", "Khyber Pakhtunkhwa", "Balochistan"] },
  THA: { millions: 69,  children: 1,   urban: 0.47, schooling: 11,  men: 0.95, women: 0.8,  unemployment: 0.014, farming: 0.52, pay: 12_500,  currency: "Thai baht",          regions: ["Central", "Northeast", "North", "South"] },
  TZA: { millions: 56,  children: 2.9, urban: 0.33, schooling: 7.5, men: 0.96, women: 0.89, unemployment: 0.025, farming: 0.82, pay: 260_000, currency: "Tanzanian shilling", regions: ["Coastal", "Lake", "Northern", "Southern"] },
};

/** Surveys of one territory, by survey name. */
const territories: Record<string, Partial<Economy>> = {
  "ILFS-ZNZ": { millions: 1.6, urban: 0.46, unemployment: 0.09, farming: 0.6, regions: ["Unguja", "Pemba"] },
};

/** Each year people move to towns, study longer and earn more. 2020 is a bad year for work. */
export function economyOf(country: string, survey: string, year: number): Economy {
  const national = economies[country];
  if (!national) throw new Error(`The sample has no economy for ${country}.`);
  const base = { ...national, ...territories[survey] };
  const years = year - BASE_YEAR;
  return {
    ...base,
    millions: base.millions * (1 + 0.012 * years),
    urban: base.urban + 0.005 * years,
    schooling: base.schooling + 0.08 * years,
    women: base.women + 0.004 * years,
    unemployment: base.unemployment * (year === 2020 ? 1.3 : 1),
    farming: base.farming - 0.008 * years,
    pay: base.pay * (1 + 0.05 * years),
  };
}
