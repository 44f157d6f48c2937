"""Saves a CSV file in the format that the new name asks for."""

from pathlib import Path

import pandas as pd
import pyreadstat
from timing import OPTIONS

frame, path = pd.read_csv(OPTIONS["from"]), OPTIONS["to"]
{
    ".xlsx": lambda: frame.to_excel(path, index=False),
    ".dta": lambda: frame.to_stata(path, write_index=False, version=118),
    ".sav": lambda: pyreadstat.write_sav(frame, path, row_compress=True),
    ".zsav": lambda: pyreadstat.write_sav(frame, path, compress=True),
    ".xpt": lambda: pyreadstat.write_xport(frame, path, file_format_version=5),
    ".parquet": lambda: frame.to_parquet(path),
}[Path(path).suffix]()
print("null")
