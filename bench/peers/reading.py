"""Reads a table with each of the fast readers that Python has for its format."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow
import pyreadr
import pyreadstat
from timing import OPTIONS, report

pyarrow.set_cpu_count(1)
path = OPTIONS["path"]


def readstat(read: Callable) -> dict[str, Callable]:
    return {"pyreadstat": lambda path: read(path)[0]}


READERS: dict[str, dict[str, Callable]] = {
    ".csv": {f"pandas ({engine})": partial(pd.read_csv, engine=engine) for engine in ["c", "pyarrow"]},
    ".xlsx": {"pandas (calamine)": partial(pd.read_excel, engine="calamine")},
    ".dta": {"pandas": pd.read_stata} | readstat(pyreadstat.read_dta),
    ".sav": readstat(pyreadstat.read_sav),
    ".zsav": readstat(pyreadstat.read_sav),
    ".xpt": {"pandas": pd.read_sas} | readstat(pyreadstat.read_xport),
    ".sas7bdat": readstat(pyreadstat.read_sas7bdat),
    ".rds": {"pyreadr": lambda path: pyreadr.read_r(path)[None]},
    ".parquet": {"pandas (pyarrow)": pd.read_parquet},
}


def answer(frame: pd.DataFrame) -> dict[str, float]:
    return {"rows": len(frame), "columns": frame.shape[1], "first": frame["y"].iloc[0]}


report({name: lambda read=read: answer(read(path)) for name, read in READERS[Path(path).suffix].items()})
