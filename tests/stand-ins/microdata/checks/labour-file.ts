import { dta } from "@/tests/support/dta";

const text = (name: string, label: string, values: string[]) => ({ name, label, values, type: "str9", format: "%-9s" });
const numbers = (name: string, label: string, values: (number | null)[]) => {
  return { name, label, values, type: "double", format: "%10.0g" };
};

/** Six invented people. Their ages are whole numbers with no value labels, as in any survey. */
export const labourFile = dta({
  variables: [
    text("countrycode", "Country code", Array(6).fill("THA")),
    text("hhid", "Household ID", ["h1", "h1", "h2", "h2", "h3", "h3"]),
    numbers("age", "Individual age", [34, 31, 58, 12, 45, null]),
    { ...numbers("male", "Sex - Ind is male", [1, 0, 1, 0, 1, 0]), valueLabels: "sex" },
    { ...numbers("lstatus", "Labor status", [1, 2, 1, 3, 1, null]), valueLabels: "status" },
    numbers("weight", "Survey weight", [10.5, 10.5, 8, 8, 12.25, 12.25]),
  ],
  valueLabels: { sex: { 0: "Female", 1: "Male" }, status: { 1: "Employed", 2: "Unemployed", 3: "Non-LF" } },
});
