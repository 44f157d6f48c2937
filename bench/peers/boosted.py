"""Five-fold AIPW on LightGBM at its defaults: one model of the treatment, and one of the outcome in each arm."""

from pathlib import Path

import numpy as np
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.model_selection import StratifiedKFold
from tables import arrays, read_csv
from timing import OPTIONS, report

CONTENT = Path(OPTIONS["path"]).read_bytes()
QUIET = {"n_jobs": 1, "verbose": -1}


def analyse() -> dict[str, float]:
    a, y, x = arrays(read_csv(CONTENT), OPTIONS)
    p, mu = np.zeros(len(a)), np.zeros((2, len(a)))
    for train, test in StratifiedKFold(5, shuffle=True, random_state=1).split(x, a):
        p[test] = LGBMClassifier(**QUIET).fit(x[train], a[train]).predict_proba(x[test])[:, 1].clip(0.01, 0.99)
        for arm in (0, 1):
            rows = train[a[train] == arm]
            mu[arm, test] = LGBMRegressor(**QUIET).fit(x[rows], y[rows]).predict(x[test])
    return {"estimate": np.mean(mu[1] - mu[0] + a * (y - mu[1]) / p - (1 - a) * (y - mu[0]) / (1 - p))}


report({"five-fold AIPW on LightGBM": analyse})
