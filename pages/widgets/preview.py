"""The first rows of a file, with a role over each column that is changed in place."""

import html
from typing import Any

import numpy as np
import streamlit as st

from metrics.language import N_, gettext
from metrics.reading.predictions import Predictions
from metrics.reading.roles import weighting
from metrics.reading.tables import delimited
from metrics.reading.tables.table import Table
from metrics.settings import Settings

from ..work.workspace import Workspace
from . import controls, views

_ROWS, _MOST_COLUMNS = 5, 12
_NONE = ""
_ROLES = {
    _NONE: N_("No role"),
    "actual": N_("Actual"),
    "predicted": N_("Prediction"),
    "baseline": N_("In use today"),
    "time": N_("Date"),
    "weight": N_("Weight"),
    "count": N_("Count"),
    "id": N_("Id"),
    "model_column": N_("Model name"),
    "+predicted": N_("One more prediction"),
    "+actual": N_("One more actual"),
}
"""By the setting that each stands for."""
Roles = dict[str, list[str]]


def roles_of(table: Table, settings: Settings, found: Predictions | None) -> Roles:
    """The columns of each role: as chosen, or else as guessed."""
    guessed: dict[str, Any] = {**found.guesses(), "time": found.time_column} if found else {}
    if found:
        guessed["predicted"] = list(dict.fromkeys(n for names in found.predicted_columns.values() for n in names))
    roles = {}
    for role in (role for role in _ROLES if role.isidentifier()):
        given = getattr(settings, role) or guessed.get(role) or ()
        roles[role] = [name for name in ([given] if isinstance(given, str) else given) if name in table.columns]
    return roles


def reassigned(roles: Roles, column: str, choice: str) -> dict[str, Any]:
    """The settings that give a column its new role, and take its old one away."""
    changes: dict[str, Any] = {}
    for role, names in roles.items():
        if column in names:
            rest = [name for name in names if name != column]
            changes[role] = rest or (weighting.NONE if role in ("weight", "count", "time") else None)
    if role := choice.removeprefix("+"):
        others = [name for name in roles[role] if name != column] if choice != role else []
        changes[role] = [*others, column] if role in ("actual", "predicted") else column
    return {"positive": None, "flagged_as": None} | changes if "actual" in changes else changes


def show(space: Workspace, table: Table, place: str) -> None:
    roles = roles_of(table, space.settings, space.evaluation.study.predictions if space.evaluation else None)
    role_of = {name: role for role, names in roles.items() for name in names}
    asked = [name for name in getattr(space.question, "answers", ()) if name in table.columns]
    sought = st.session_state.get(f"{place}:sought")
    first = list(dict.fromkeys([*filter(None, [sought]), *role_of, *asked, *table.columns]))[:_MOST_COLUMNS]
    is_wide = len(table.columns) > 5
    shown = [name for name in (first if is_wide else table.columns) if name in table.columns]
    rows = table.rows_at(np.arange(min(_ROWS, len(table))))
    with st.container(horizontal=True, wrap=False, gap="xsmall", key=f"preview-{place}"):
        for name in shown:
            with st.container(width=148, gap="xsmall"):
                _role_picker(space, roles, name, role_of.get(name, _NONE), place)
                cells = "".join(f"<li>{html.escape((cell or '')[:60])}</li>" for cell in rows.text(name).to_pylist())
                state = " mr-has-role" if name in role_of else ""
                st.html(f'<div class="mr-preview{state}"><b>{html.escape(name)}</b><ul>{cells}</ul></div>')
    with st.container(horizontal=True):
        if len(table.columns) > _MOST_COLUMNS:
            hint = gettext("One of {count:,}", count=len(table.columns))
            st.selectbox(
                gettext("Show another column"), table.columns, None, key=f"{place}:sought", placeholder=hint, width=240
            )
        if table.encoding and (table.encoding not in ("utf-8", "ascii") or space.settings.encoding):
            _encodings(space, table.encoding, place)


def _role_picker(space: Workspace, roles: Roles, name: str, role: str, place: str) -> None:
    choices = [choice for choice in _ROLES if not choice.startswith("+") or roles[choice[1:]]]
    if role in ("actual", "predicted") and len(roles[role]) == 1:
        choices.remove(_NONE)  # it would only be guessed again; another column has to take the role
    key = f"{place}:role:{space.revision}:{name}:{role}"

    def asked() -> None:
        """The picker shows the new role only once that is applied."""
        space.request(**reassigned(roles, name, st.session_state[key]))
        st.session_state[key] = role

    others = {"predicted": N_("The only prediction")} if len(roles["predicted"]) > 1 and role != "predicted" else {}
    st.selectbox(
        gettext("Role of {column}", column=views.plain_label(name)),
        choices,
        choices.index(role),
        lambda role: gettext((_ROLES | others)[role]),
        key,
        on_change=asked,
        label_visibility="collapsed",
    )


def _encodings(space: Workspace, used: str, place: str) -> None:
    """Each choice shows what it makes of the file's text, so that the right one is known at sight."""
    content = space.dataset.sources[0].content
    samples = delimited.as_each_encoding(content, used) if isinstance(content, bytes) else {used: ""}
    st.selectbox(
        gettext("Garbled text? Choose the line that reads right"),
        samples,
        list(samples).index(used),
        lambda name: f"{samples[name]}  ({name})",
        width=340,
        **controls.bound(space, "encoding", place),
    )
