"""What a profile should say of a Stata file, worked out with pandas: reference.py FILE"""

import json
import sys

import numpy as np
import pandas as pd

file = pd.read_stata(sys.argv[1], convert_categoricals=False, convert_dates=False).replace("", np.nan)
data = file.rename(columns=str.lower).copy()
for name in "weight age lstatus empstat industrycat4 educat4 wage_no_compen unitwage whours educy hsize".split():
    data[name] = pd.to_numeric(data[name]).astype(float) if name in data else np.nan
weighted = data[data.weight > 0]


def share(rows, variable, part, whole):
    total = rows.weight[rows[variable].isin(whole)].sum()
    return rows.weight[rows[variable].isin(part)].sum() / total if total > 0 else None


def quantile(rows, q):
    if rows.empty:
        return None
    # The two ends differ only where the weight splits exactly.
    ends = [np.quantile(rows.hourly, q + nudge, weights=rows.weight, method="inverted_cdf") for nudge in (-1e-11, 1e-11)]
    return float(np.mean(ends))


adults = weighted[weighted.age >= 15]
workers = adults[adults.lstatus == 1]
indicators = {
    "participation": share(adults, "lstatus", [1, 2], [1, 2, 3]),
    "unemployment": share(adults, "lstatus", [2], [1, 2]),
    "employment": share(adults, "lstatus", [1], [1, 2, 3]),
}
for code, name in enumerate(["agriculture", "industry", "services", "otherSector"], 1):
    indicators[name] = share(workers, "industrycat4", [code], range(1, 5))
for code, name in enumerate(["paidEmployees", "unpaidWorkers", "employers", "selfEmployed", "otherStatus"], 1):
    indicators[name] = share(workers, "empstat", [code], range(1, 6))

paid = weighted[weighted.empstat == 1]
per_week = paid.unitwage.map({1: 7, 2: 1, 3: 1 / 2, 4: 1 / 8.67, 5: 1 / 4.33, 6: 1 / 13, 7: 1 / 26, 8: 1 / 52})
hourly = paid.wage_no_compen * per_week / paid.whours.where(paid.whours > 0)
paid = paid.assign(hourly=hourly.mask(paid.unitwage == 9, paid.wage_no_compen)).query("hourly > 0")
indicators["medianHourlyWage"] = quantile(paid[(paid.age >= 15) & (paid.lstatus == 1)], 0.5)

trimmed = paid if paid.empty else paid[paid.hourly.between(quantile(paid, 0.01), quantile(paid, 0.99))]
wages_by_education = [quantile(rows, 0.5) for _, rows in trimmed.groupby("educat4")]

households = data.groupby("hhid")
members = households.hhid.transform("size")
rows_affected = {
    "pid-unique": data.pid.dropna().duplicated(keep=False),
    "household-size": (data.hsize.notna() & (data.hsize != members)).groupby(data.hhid).transform("any") == True,
    "household-head": (data.relationharm == 1).groupby(data.hhid).transform("sum").fillna(1) != 1,
    "household-weight-varies": households.weight.transform("nunique") > 1,
    "years-of-education": (data.educy > data.age) | ((data.educy < 0) & data.age.notna()),
}


PERCENTS = (1, 5, 10, 25, 50, 75, 90, 95, 99)


def describe(values):
    is_number = pd.api.types.is_numeric_dtype(values) and values.notna().any()
    counts = values.value_counts()
    return {
        "missingShare": values.isna().mean(),
        **{stat: values.astype(float).agg(stat) if is_number else None for stat in ("min", "max", "mean")},
        "percentiles": {p: np.quantile(values.dropna().astype(float), p / 100, method="inverted_cdf") for p in PERCENTS} if is_number else None,
        "counts": {f"{k:.10g}" if is_number else k: int(n) for k, n in counts.items()} if len(counts) <= 100 else None,
    }


json.dump(
    {
        "indicators": indicators,
        "wagesByEducation": wages_by_education,
        "rowsAffected": {check: int(rows.sum()) for check, rows in rows_affected.items()},
        "variables": {name: describe(file[name]) for name in file},
    },
    sys.stdout,
    allow_nan=False,
)
