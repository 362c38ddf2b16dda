"""The first tables."""

from alembic import op
from sqlalchemy import Boolean, Column, ForeignKey, Integer, LargeBinary, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    texts = ("title", "project", "author", "task", "verdict", "key_figure", "created")
    op.create_table(
        "reports",
        Column("id", Text, primary_key=True),
        *(Column(name, Text, nullable=False) for name in texts),
        *(Column(name, Boolean, nullable=False) for name in ("archived", "sample")),
    )
    op.create_table(
        "snapshots",
        Column("report_id", Text, ForeignKey("reports.id", ondelete="CASCADE"), primary_key=True),
        Column("gzipped_json", LargeBinary, nullable=False),
    )
    op.create_table(
        "sign_offs",
        Column("id", Integer, primary_key=True),
        Column("report_id", Text, ForeignKey("reports.id", ondelete="CASCADE"), nullable=False, index=True),
        *(Column(name, Text, nullable=False) for name in ("decision", "name", "comment", "created")),
        Column("verified", Boolean, nullable=False),
    )
    op.create_table("options", Column("name", Text, primary_key=True), Column("value", Text, nullable=False))
