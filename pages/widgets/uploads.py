"""Getting files, or a sample, into a workspace."""

import secrets

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from metrics import samples
from metrics.errors import InputError
from metrics.export import assets
from metrics.language import N_, gettext
from metrics.reading.dataset import Dataset
from metrics.reading.tables import limits
from metrics.reading.tables.source import Source
from metrics.settings import Settings

from . import problems, session

_EXPORT_LINE = 'pd.DataFrame({"actual": y_test, "%s": model.%s}).to_csv("predictions.csv", index=False)'
_EXPORT_LINES = {
    "classification": _EXPORT_LINE % ("score", "predict_proba(X_test)[:, 1]"),
    "regression": _EXPORT_LINE % ("predicted", "predict(X_test)"),
}
_TEMPLATES = {
    "classification": N_("Classification template"),
    "multiclass": N_("Multiclass template"),
    "regression": N_("Regression template"),
}


def files(label: str, place: str, *, many: bool = True, **options: str) -> list[Source]:
    """What was just dropped here. The widget is then emptied, since the workspace keeps the files."""
    session.require_analyst()
    key = st.session_state.setdefault(f"uploader:{place}", secrets.token_hex(4))
    dropped = st.file_uploader(label, accept_multiple_files=many, key=key, **options)  # type: ignore[call-overload]
    if not dropped:
        return []
    dropped = dropped if many else [dropped]
    sources = [Source(file.name, file.getvalue()) for file in dropped]
    del st.session_state[f"uploader:{place}"]
    if context := get_script_run_ctx():
        for file in dropped:  # Streamlit would hold each one until the session ends
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    return sources


def predictions(
    page: str,
    label: str = "",
    settings: Settings | None = None,
    place: str = "page",
) -> bool:
    """Whether new files went into the page's workspace. A TOML file among them holds the settings."""
    hint = gettext(
        "Several files are compared as models, or joined if one holds the actual values. Add a settings file to judge"
        " as before."
    )
    label = label or gettext(
        "Drop a file of predictions: CSV, Excel, Parquet or JSON Lines, up to {size:g} GB", size=limits.MOST_BYTES / 1e9
    )
    sources = files(label, f"{place}:{page}", help=hint)
    data = [source for source in sources if not source.name.lower().endswith(".toml")]
    try:
        for source in sources:
            settings = settings if source in data else Settings.from_toml(source.content)
        if sources:
            session.desk().spaces[page].open(Dataset.of_uploads(data), settings)
    except InputError as error:
        problems.show(error)
        return False
    return bool(sources)


def sample_cards(page: str | None = None) -> None:
    """Opens the sample that is clicked."""
    offered = [sample for sample in samples.available() if page in (None, sample.page)]
    for column, sample in zip(st.columns(len(offered), border=True), offered, strict=True):
        column.markdown(f"**{gettext(sample.project)}**  \n{gettext(sample.about)}")
        with column.container(height="stretch", vertical_alignment="bottom"):
            if st.button(gettext("Open sample"), key=f"sample:{sample.file}", width="stretch"):
                open_sample(sample)


def open_sample(sample: samples.Example) -> None:
    session.desk().spaces[sample.page].open(
        sample.dataset(), sample.worded_settings(), sample.names | {"recommendation": ""}
    )
    session.go(sample.page)


def file_help(page: str) -> None:
    with st.expander(gettext("What should the file look like?")):
        st.markdown(
            gettext(
                "One row a case, with the actual value and the prediction. Other columns, such as a segment or a"
                " date, are welcome. From scikit-learn:"
            )
        )
        st.code(_EXPORT_LINES[page], wrap_lines=True)
        with st.container(horizontal=True):
            for name in ("classification", "multiclass") if page == "classification" else ("regression",):
                template = assets.text(f"templates/{name}.csv")
                st.download_button(gettext(_TEMPLATES[name]), template, f"{name}.csv", "text/csv", on_click="ignore")
