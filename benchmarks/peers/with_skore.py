"""FILE TASK OUTPUT: skore's metrics table and charts, as HTML. It needs an estimator, so one replays the file."""

import io
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from skore import EstimatorReport


class Classifier(ClassifierMixin, BaseEstimator):
    def fit(self, X=None, y=None):
        self.classes_ = np.array([0, 1])
        return self

    def predict_proba(self, X):
        return np.column_stack([1 - X["score"], X["score"]])

    def predict(self, X):
        return (X["score"].to_numpy() >= 0.5) * 1


class Regressor(RegressorMixin, BaseEstimator):
    def fit(self, X=None, y=None):
        self.fitted_ = True
        return self

    def predict(self, X):
        return X["predicted"].to_numpy()


path, task, output = sys.argv[1:]
column = "score" if task == "binary" else "predicted"
frame = pd.read_csv(path, usecols=["actual", column])
model, options = (Classifier(), {"pos_label": 1}) if task == "binary" else (Regressor(), {})
found = EstimatorReport(model.fit(), X_test=frame[[column]], y_test=frame["actual"], **options).metrics
page = io.StringIO()
page.write(found.summarize().frame().pipe(pd.DataFrame).to_html())
for chart in (
    (found.roc, found.precision_recall, found.confusion_matrix) if task == "binary" else (found.prediction_error,)
):
    chart().plot().savefig(page, format="svg")
Path(output).write_text(page.getvalue())
