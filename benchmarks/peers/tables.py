"""What pandas does for our commands on tables: tables.py read|describe|copy|folder DATA."""

import sys
from pathlib import Path

import pandas as pd

job, file = sys.argv[1:]
if job == "folder":
    files = sorted(Path(file).glob("*/*"))
    table = pd.DataFrame([(each.read_text(), each.parent.name) for each in files])
else:
    table = pd.read_csv(file)
if job in ("describe", "folder"):
    print(table.describe(include="all"), table.isna().sum(), table.duplicated().sum())
elif job == "copy":
    table.to_csv("copy.csv", index=False)
