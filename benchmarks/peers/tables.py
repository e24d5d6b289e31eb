"""What pandas does for our commands on tables: tables.py read|describe|copy FILE.csv."""

import sys

import pandas as pd

job, file = sys.argv[1:]
table = pd.read_csv(file)
if job == "describe":
    print(table.describe(include="all"), table.isna().sum(), table.duplicated().sum())
elif job == "copy":
    table.to_csv("copy.csv", index=False)
