"""A made-up language in which every Latin letter of a message is Cyrillic, and data that has none either.

Any English word that is left in an output has bypassed the catalogue.
"""

import re
import string

import numpy as np
import pandas as pd
from babel.messages import Catalog, pofile

from assets import update_locales
from tests import support

CODE = "eo"
_CYRILLIC = str.maketrans(string.ascii_letters, "".join(map(chr, [*range(0x430, 0x44A), *range(0x410, 0x42A)])))
_NAMES = {"ModelReady", "UTC", "SHA", "McNemar", "DeLong", "csv", "English", "TN", "TP", "FN", "FP"}


def _disguised(text):
    return "".join(part if part.startswith("{") else part.translate(_CYRILLIC) for part in re.split(r"(\{.*?\})", text))


def write(folder):
    catalogue = Catalog(CODE)
    for message in list(update_locales.template())[1:]:
        catalogue.add(
            message.id, tuple(map(_disguised, message.id)) if message.pluralizable else _disguised(message.id)
        )
    with (folder / f"{CODE}.po").open("wb") as file:
        pofile.write_po(file, catalogue)


def english_in(text, *allowed):
    return set(re.findall(r"[A-Za-z]{2,}", re.sub(r"\b[0-9a-f]{12,}\b", "", text))) - _NAMES - set(allowed)


def _with_context(frame):
    rows = np.arange(len(frame))
    return frame.assign(날짜=np.datetime64("2026-01-01") + rows // 4, 라인=[f"{row % 3 + 1}라인" for row in rows])


def binary():
    frame = _with_context(support.binary(900).set_axis(["실제값", "예측확률"], axis=1))
    frame["기존_예측확률"] = support.binary(900, gap=1)["score"]
    frame.loc[frame["라인"] == "1라인", "예측확률"] /= 3
    frame.loc[:11, "예측확률"] = np.nan
    return frame


def regression():
    frame = _with_context(support.regression(900).set_axis(["실제값", "예측값"], axis=1))
    frame.loc[700:, "예측값"] += 900
    return frame.assign(하한=frame["예측값"] - 200, 상한=frame["예측값"] + 200, 기존_예측값=frame["예측값"] * 1.1)


def multiclass():
    frame = support.multiclass(900, ("사과", "배", "귤"))
    return _with_context(frame.set_axis(["실제값", "확률_사과", "확률_배", "확률_귤"], axis=1))


def multilabel():
    names = pd.MultiIndex.from_product([["실제", "확률"], ["청구", "지연", "파손"]]).map("{0[1]}_{0[0]}".format)
    return _with_context(support.multilabel(900).set_axis(names, axis=1))
