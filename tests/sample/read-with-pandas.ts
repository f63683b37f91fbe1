import { execFileSync } from "node:child_process";
import { python } from "@/tests/support/outside";

const SCRIPT = `
import json, sys
import pandas as pd

def read(path):
    with pd.read_stata(path, iterator=True, convert_categoricals=False) as reader:
        frame = reader.read()
        return dict(
            label=reader.data_label,
            labels=reader.variable_labels(),
            valueLabels={name: {int(code): text for code, text in table.items()} for name, table in reader.value_labels().items()},
            rows=frame.astype(object).where(frame.notna(), None).to_dict("records"),
        )

print(json.dumps([read(path) for path in sys.argv[1:]]))
`;

/** What an independent reader finds in each Stata file. */
export const readWithPandas = (...paths: string[]) =>
  JSON.parse(execFileSync(python, ["-c", SCRIPT, ...paths], { encoding: "utf8", maxBuffer: 2 ** 28 }));
