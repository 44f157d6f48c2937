"""Writes the table of make.R as old Stata and Parquet, and some awkward workbooks. Run it in this folder, after make.R.

pandas 3.1.2, pyarrow 27.0.0, polars 2.2.0, pyreadstat 1.3.9, openpyxl 3.1.5 and odfpy 1.4.1.
"""

import datetime
import decimal

import openpyxl
import polars
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
from odf import opendocument, table, text
from openpyxl.utils.datetime import CALENDAR_MAC_1904

frame, meta = pyreadstat.read_dta("trial.dta")
labels = {"column_labels": meta.column_names_to_labels, "variable_value_labels": {name: meta.variable_value_labels[name] for name in ("a", "grade")}}
pyreadstat.write_dta(frame, "trial-12.dta", version=12, **labels)

trial = pyreadstat.read_xport("trial-8.xpt")[0]
trial.to_parquet("trial.parquet", row_group_size=10)
trial.to_parquet("trial-v2.parquet", compression="zstd", data_page_version="2.0")
trial.to_parquet("trial-int96.parquet", compression="gzip", use_deprecated_int96_timestamps=True)
polars.from_pandas(trial).write_parquet("trial-polars.parquet")
odd = {
    "key": pa.array([2**63 + 1, 2**63, None], pa.uint64()),
    "price": pa.array([decimal.Decimal("-12.34"), decimal.Decimal("0.10"), None], pa.decimal128(9, 2)),
    "flag": [True, None, False],
    "nested": [[1], [2, 3], []],
    "address": [{"zip": 1}, None, {"zip": 3}],
}
pq.write_table(pa.table(odd), "odd.parquet", compression="lz4")
pq.write_table(pa.table({"x": [0] * 2_000_001}), "too-long.parquet", row_group_size=10**7, compression="zstd")
pq.write_table(pa.table({"x": [1]}), "brotli.parquet", compression="brotli")

book = openpyxl.Workbook()
book.epoch = CALENDAR_MAC_1904
sheet = book.active
sheet.append(["site", "a", "y", "Before", None, "After", None, "visit", "wait", "formula"])
sheet.append([None, None, None, "bp", "pulse", "bp", "pulse"])
for i in range(24):
    day, wait = datetime.date(2023, 12, 25 + i % 3), datetime.timedelta(minutes=100 * i + 5)
    sheet.append([["North", "South"][i // 12], i % 2, i * i % 7, 120 + i, 60 + i, 110 + i, 70 + i, day, wait, f"=C{i + 3}*2"])
for area in ["A1:A2", "B1:B2", "C1:C2", "D1:E1", "F1:G1", "A3:A14", "A15:A26"]:
    sheet.merge_cells(area)
for row in (5, 9):
    sheet.row_dimensions[row].hidden = True
book.save("awkward.xlsx")

document, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Data")
for i in range(-1, 24):
    row = table.TableRow(visibility="filter" if i in (2, 6) else "visible")
    for value in ["site", "a", "y"] if i < 0 else [None if i % 12 else ["North", "South"][i // 12], i % 2, i * i % 7]:
        if isinstance(value, str):
            cell = table.TableCell(valuetype="string", numberrowsspanned=1 if i < 0 else 12)
            cell.addElement(text.P(text=value))
        else:
            cell = table.CoveredTableCell() if value is None else table.TableCell(valuetype="float", value=value)
        row.addElement(cell)
    sheet.addElement(row)
document.spreadsheet.addElement(sheet)
document.save("awkward.ods")
