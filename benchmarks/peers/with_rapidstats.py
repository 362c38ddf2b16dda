"""ARRAYS: prints the median seconds that rapidstats takes for the matrix, its rates, AUC and average precision."""

import sys
import timeit
from statistics import median

import numpy as np
from rapidstats import metrics

arrays = np.load(sys.argv[1])
y, s = arrays["y"] == 1, arrays["s"]
print(
    median(
        timeit.repeat(
            lambda: (metrics.confusion_matrix(y, s >= 0.5), metrics.roc_auc(y, s), metrics.average_precision(y, s)),
            number=1,
            repeat=9,
        )
    )
)
