"""Prints DoubleML's sensitivity elements for the predictions in an export: python confounding.py FOLDER ATE|ATTE"""

import sys

import doubleml
import pandas as pd
from doubleml.utils import DMLDummyClassifier, DMLDummyRegressor

rows = pd.read_csv(f"{sys.argv[1]}/rows.csv")
data = doubleml.DoubleMLData(rows, "y", "a", ["x1", "x2"])
model = doubleml.DoubleMLIRM(data, DMLDummyRegressor(), DMLDummyClassifier(), score=sys.argv[2])
columns = {"ml_g0": "mu0", "ml_g1": "mu1", "ml_m": "calibrated_score"}
model.fit(external_predictions={"a": {name: rows[[column]].to_numpy() for name, column in columns.items()}})
model.sensitivity_analysis()
elements = [model.sensitivity_elements[name].item() for name in ["sigma2", "nu2"]]
print(doubleml.__version__, *elements, model.coef[0], model.sensitivity_params["rv"][0])
