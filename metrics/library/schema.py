"""The tables as they are now. A change here needs a migration, and a new `REVISION`."""

from sqlalchemy import Boolean, Column, ForeignKey, Integer, LargeBinary, MetaData, Table, Text

REVISION = "0001"

metadata = MetaData()
reports = Table(
    "reports",
    metadata,
    Column("id", Text, primary_key=True),
    *(
        Column(name, Text, nullable=False)
        for name in ("title", "project", "author", "task", "verdict", "key_figure", "created")
    ),
    Column("archived", Boolean, nullable=False),
    Column("sample", Boolean, nullable=False),
)
# Apart from the list's columns, so that listing never reads them.
snapshots = Table(
    "snapshots",
    metadata,
    Column("report_id", Text, ForeignKey("reports.id", ondelete="CASCADE"), primary_key=True),
    Column("gzipped_json", LargeBinary, nullable=False),
)
sign_offs = Table(
    "sign_offs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("report_id", Text, ForeignKey("reports.id", ondelete="CASCADE"), nullable=False, index=True),
    *(Column(name, Text, nullable=False) for name in ("decision", "name", "comment", "created")),
    Column("verified", Boolean, nullable=False),
)
options = Table("options", metadata, Column("name", Text, primary_key=True), Column("value", Text, nullable=False))
