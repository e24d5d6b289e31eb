"""What pandas does for `describe`, `convert` and `predict`: tables.py describe|copy FILE.csv."""

import sys

import pandas as pd

job, file = sys.argv[1:]
table = pd.read_csv(file)
if job == "describe":
    print(table.describe(include="all"), table.isna().sum(), table.duplicated().sum())
else:
    table.to_csv("copy.csv", index=False)
