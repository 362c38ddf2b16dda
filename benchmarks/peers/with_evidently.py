"""FILE TASK OUTPUT: Evidently's preset report for the task, as HTML."""

import sys

import pandas as pd
from evidently import BinaryClassification, DataDefinition, Dataset, Regression, Report
from evidently.presets import ClassificationPreset, RegressionPreset

path, task, output = sys.argv[1:]
if task == "binary":
    frame, preset = pd.read_csv(path, usecols=["actual", "score"]), ClassificationPreset()
    definition = DataDefinition(classification=[BinaryClassification(target="actual", prediction_probas="score")])
else:
    frame, preset = pd.read_csv(path, usecols=["actual", "predicted"]), RegressionPreset()
    definition = DataDefinition(regression=[Regression(target="actual", prediction="predicted")])
Report([preset]).run(Dataset.from_pandas(frame, data_definition=definition)).save_html(output)
