"""Writes reference.json: what statsmodels, scikit-learn and plain numpy make of some files in tests/cases.

Run it from anywhere. The saved values are from statsmodels 0.15.0, scikit-learn 1.9.1 and numpy 2.4.6.
"""

import itertools
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.special import expit, logit
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score
from statsmodels.tools.numdiff import approx_fprime

HERE = Path(__file__).parent
Array = np.ndarray
Options = dict[str, Any]
Case = tuple[str, Options, dict[str, float]]

TERMS: dict[str, Callable[[Array], list[Array]]] = {
    "none": lambda p: [],
    "platt": lambda p: [p],
    "platt-logit": lambda p: [logit(p)],
    "beta": lambda p: [np.log(p), -np.log1p(-p)],
}
LINKS: dict[str, Callable[[Array], Array]] = {"riskRatio": np.log, "oddsRatio": logit}


def read(name: str) -> pd.DataFrame:
    return pd.read_csv(HERE.parent / "cases" / f"{name}.csv")


def design(columns: list[Array]) -> Array:
    return np.column_stack([np.ones(len(columns[0])), *columns])


def logistic(a: Array, x: Array) -> Array:
    return sm.Logit(a, x).fit(disp=0, tol=1e-14).params


def outcome_models(a: Array, y: Array, x: Array) -> list[Array]:
    if np.isin(y, [0, 1]).all():
        return [expit(x @ logistic(y[a == arm], x[a == arm])) for arm in (0, 1)]
    return [x @ sm.OLS(y[a == arm], x[a == arm]).fit().params for arm in (0, 1)]


def weighting(rows: pd.DataFrame, options: Options) -> dict[str, float]:
    """The sandwich of the stacked equations of model, calibrator and estimator, by central differences."""
    a, y = rows.a.to_numpy(), rows.y.to_numpy()
    x = design([rows[name].to_numpy() for name in options["covariates"].split(",")])
    estimator, terms, trim = options["estimator"], TERMS[options["calibrator"]], options.get("trim", 0)
    mu = outcome_models(a, y, x) if estimator == "aipw" else [0 * y, 0 * y]
    model = np.empty(0) if "score" in options else logistic(a, x)

    def scores(theta: Array) -> tuple[Array, list[Array]]:
        """The calibrated scores, and the score equations of the fits behind them."""
        p = rows.p.to_numpy() if "score" in options else expit(x @ theta[: len(model)])
        equations = [] if "score" in options else [x * (a - p)[:, None]]
        if len(theta) == len(model):
            return p, equations
        z = design(terms(p))
        q = expit(z @ theta[len(model) :])
        return q, [*equations, z * (a - q)[:, None]]

    raw = scores(model)[0]
    fits = np.r_[model, logistic(a, design(terms(raw))) if terms(raw) else []]
    assert options["calibrator"] != "beta" or (fits[-2:] > 0).all()
    calibrated = scores(fits)[0]
    kept = (calibrated >= trim) & (calibrated <= 1 - trim)

    def ratios(theta: Array) -> tuple[Array, Array]:
        """Numerators and denominators of each arm's weighted residual, then of its mean prediction."""
        q = scores(theta)[0]
        h = kept * {"ate": 1, "att": q, "ato": q * (1 - q)}[options["estimand"]]
        w = np.minimum(h / np.where(a == 1, q, 1 - q), options.get("cap", np.inf))
        share = kept * a if options["estimand"] == "att" else h
        tops = [w * (a == arm) * (y - mu[arm]) for arm in (0, 1)] + [share * mu[arm] for arm in (0, 1)]
        bottoms = [h if estimator == "horvitz-thompson" else w * (a == arm) for arm in (0, 1)] + [share, share]
        return np.column_stack(tops), np.column_stack(bottoms)

    def stacked(theta: Array) -> Array:
        tops, bottoms = ratios(theta[:-4])
        return np.column_stack([*scores(theta[:-4])[1], tops - theta[-4:] * bottoms])

    tops, bottoms = ratios(fits)
    theta = np.r_[fits, tops.sum(0) / bottoms.sum(0)]
    bread = approx_fprime(theta, lambda at: stacked(at).sum(0), epsilon=1e-5, centered=True)
    influence = np.linalg.solve(bread, stacked(theta).T)[-4:]
    means, influence = theta[-4:-2] + theta[-2:], influence[:2] + influence[2:]
    values = {"estimate": means[1] - means[0], "se": np.linalg.norm(influence[1] - influence[0])}
    for name, link in LINKS.items() if np.isin(y, [0, 1]).all() else []:
        slopes = (link(means + 1e-6) - link(means - 1e-6)) / 2e-6
        centre, se = link(means[1]) - link(means[0]), np.linalg.norm([-1, 1] * slopes @ influence)
        values |= {f"{name}/estimate": np.exp(centre), f"{name}/ci/0": np.exp(centre - 1.959963984540054 * se)}
    return values


def nearest(distances: Array, allowed: Array) -> Array:
    """Each row's equal shares in its nearest allowed rows."""
    distances = np.where(allowed, distances, np.inf)
    is_nearest = distances <= distances.min(1, keepdims=True) + 1e-13
    return is_nearest / is_nearest.sum(1, keepdims=True)


def matching(rows: pd.DataFrame, options: Options) -> dict[str, float]:
    """Abadie and Imbens (2006), from the full matrix of distances."""
    rows = rows[rows.p.between(options["trim"], 1 - options["trim"])]
    a, y, p = rows.a.to_numpy(), rows.y.to_numpy(), rows.p.to_numpy()
    distances, same_arm = np.abs(p[:, None] - p), a[:, None] == a
    seeks = a if options["estimand"] == "att" else np.ones(len(a))
    shares = nearest(distances, ~same_arm) * seeks[:, None]
    effects = ((2 * a - 1) * (y - shares @ y))[seeks == 1]
    own = nearest(distances, same_arm & ~np.eye(len(a), dtype=bool))
    variances = (y - own @ y) ** 2 / (1 + (own**2).sum(1))
    # The variance of the weighted sum, less what the spread of the matched differences already holds.
    reuse = (seeks + shares.sum(0)) ** 2 - seeks - (shares**2).sum(0)
    total = ((effects - effects.mean()) ** 2).sum() + reuse @ variances
    return {"estimate": effects.mean(), "se": np.sqrt(total) / len(effects)}


def pairing(rows: pd.DataFrame) -> dict[str, float]:
    controls, differences = rows[rows.a == 0], []
    for seeker in rows[rows.a == 1].sort_values("p", ascending=False).head(len(controls)).itertuples():
        match = (controls.p - seeker.p).abs().idxmin()
        differences.append(seeker.y - controls.y[match])
        controls = controls.drop(match)
    return {"estimate": np.mean(differences)}


def stratification(rows: pd.DataFrame, options: Options) -> dict[str, float]:
    cuts = np.arange(1, options["strata"]) / options["strata"]
    strata = np.searchsorted(cuts if options["fixedWidth"] else np.quantile(rows.p, cuts), rows.p)
    cells = rows.y.groupby([strata, rows.a])
    count, mean, variance = (part.unstack().dropna() for part in (cells.count(), cells.mean(), cells.var(ddof=0)))
    pooled = (variance * count).sum() / (count - 1).sum()
    variance = (variance * count / (count - 1)).fillna(pooled)
    size = count[1] if options["estimand"] == "att" else count.sum(axis=1)
    share, effects = size / size.sum(), mean[1] - mean[0]
    estimate = share @ effects
    within, between = share**2 @ (variance / count).sum(axis=1), share @ (effects - estimate) ** 2 / size.sum()
    return {"estimate": estimate, "se": np.sqrt(within + between)}


def diagnostics(rows: pd.DataFrame) -> dict[str, float]:
    """Of isotonic scores."""
    a = rows.a.to_numpy()
    q = IsotonicRegression().fit_transform(rows.p, a)
    w = 1 / np.where(a == 1, q, 1 - q)
    arms = [(rows[a == arm][["x1", "x2"]], w[a == arm]) for arm in (0, 1)]
    gaps = np.subtract(*(np.average(x, axis=0, weights=weights) for x, weights in arms))
    return {
        "brier": brier_score_loss(a, q),
        "logLoss": log_loss(a, q),
        "auc": roc_auc_score(a, q),
        "maxWeight": w.max(),
        "effectiveSize/control": arms[0][1].sum() ** 2 / (arms[0][1] ** 2).sum(),
        "maxSmd": (np.abs(gaps) / np.sqrt(sum(x.var() for x, _ in arms) / 2)).max(),
    }


def grid(**choices: list[Any]) -> Iterator[Options]:
    return (dict(zip(choices, values)) for values in itertools.product(*choices.values()))


def cases() -> Iterator[Case]:
    methods = {"estimator": ["hajek", "horvitz-thompson", "aipw"], "estimand": ["ate", "att", "ato"]}
    in_sample = {"covariates": "x1,x2", "learner": "logistic", "folds": 1}
    for options in grid(calibrator=list(TERMS), **methods):
        yield "clean", in_sample | options, weighting(read("clean"), in_sample | options)
    for options in grid(calibrator=["platt"], cap=[2.5], trim=[0.2], **methods):
        yield "clean", in_sample | options, weighting(read("clean"), in_sample | options)
    for options in grid(calibrator=list(TERMS), estimator=["hajek"], estimand=["ate"], score=["p"]):
        yield "overconfident", in_sample | options, weighting(read("overconfident"), in_sample | options)
    for options in grid(calibrator=["platt"], covariates=["tau"], **methods):
        yield "cate_demo", in_sample | options, weighting(read("cate_demo"), in_sample | options)

    given = {"score": "p", "calibrator": "none"}
    for name in ("clean", "isotonic_ties", "matching_ties"):
        for options in grid(estimator=["matching"], estimand=["ate", "att"], trim=[0, 0.25]):
            yield name, given | options, matching(read(name), options)
    yield "clean", given | {"estimator": "matching", "replacement": False}, pairing(read("clean"))
    for name in ("clean", "isotonic_ties"):
        for options in grid(estimand=["ate", "att"], strata=[5, 30], fixedWidth=[False, True]):
            yield name, given | options | {"estimator": "stratification"}, stratification(read(name), options)
    yield "clean", in_sample | {"score": "p", "calibrator": "isotonic"}, diagnostics(read("clean"))


if __name__ == "__main__":
    (HERE / "reference.json").write_text("[\n" + ",\n".join(map(json.dumps, cases())) + "\n]\n")
