import sys

import numpy as np
import pandas as pd
from numpy import exp, log, sum, where
from scipy import optimize, stats

np.seterr(all="ignore")
Inf = np.inf
rows = pd.read_csv("rows.csv", low_memory=False, float_precision="round_trip")
rows = rows[rows["postcal_analysis"].notna()] if "postcal_analysis" in rows else rows[:0]
if len(rows) != {rows} or any(rows["postcal_analysis"] != {stamp}):
    sys.exit("rows.csv is not from this analysis, or has lost rows. Save the rows and the script together.")


def column(name):
    return rows[name].to_numpy(float)


def total_by(values, keys):
    """For each row, the sum over the rows with its key."""
    places = np.unique(keys, return_inverse=True)[1]
    return np.bincount(places, values)[places]


def total_up_to(values, keys):
    """For each row, the sum over the rows with a key up to its own."""
    places = np.unique(keys, return_inverse=True)[1]
    return np.bincount(places, values).cumsum()[places]


def student(freedom):
    return stats.norm.ppf(0.975) if freedom == Inf else stats.t.ppf(0.975, freedom)


def folded(shift):
    """The 95th percentile of |Z + shift|."""
    return shift + optimize.brentq(lambda x: stats.norm.sf(x) + stats.norm.sf(x + 2 * shift) - 0.05, 1.6, 2)


def var(values):
    return np.var(values, ddof=1)


def show(estimate, se, low, high):
    print(f"{estimate:.12g}\n  95% interval {low:.12g} to {high:.12g}, standard error {se:.12g}")

