"""Every catalogue is whole and current, and keeps each message's blanks."""

import re
import string

import pytest
from babel.messages import pofile
from modelready.metrics import language

from assets import update_locales


def catalogue(code):
    with (language.FOLDER / f"{code}.po").open("rb") as file:
        return list(pofile.read_po(file))[1:]


def forms(texts):
    return [texts] if isinstance(texts, str) else list(texts)


def blanks(texts):
    return {field for text in forms(texts) for _, field, _, _ in string.Formatter().parse(text) if field is not None}


@pytest.mark.parametrize("code", language.available()[1:])
def test_no_message_is_missing_stale_or_short_of_a_blank(code):
    messages, wanted = catalogue(code), list(update_locales.template())[1:]
    assert {message.id for message in messages} == {message.id for message in wanted}, "run: make messages"
    assert [message.id for message in messages if message.fuzzy or not all(forms(message.string))] == []
    assert [message.id for message in messages if blanks(message.string) != blanks(message.id)] == []


def test_no_korean_particle_depends_on_a_word_that_is_filled_in():
    ends_alike = "of_100|recall|precision|decided|right|alarms|level"  # in 건, 가량 or %
    particle = re.compile(
        rf"\{{(?!(?:{ends_alike})\b)[^}}]*\}}[\"”’]?(?:은|는|이|가|을|를|과|와|으?로|이?라|이?나)(?![가-힣])"
    )
    assert [text for message in catalogue("ko") for text in forms(message.string) if particle.search(text)] == []
    assert particle.search("{name}은 높습니다") and not particle.search("{name} 열은 높습니다")
