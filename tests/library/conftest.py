import os
import secrets

import pytest
import sqlalchemy as sa

POSTGRES = os.environ.get("MODELREADY_TEST_POSTGRES")


@pytest.fixture(params=["sqlite", *(["postgresql"] if POSTGRES or os.environ.get("CI") else [])])
def url(request, tmp_path):
    """An empty database. Set MODELREADY_TEST_POSTGRES to a server's URL to test on it too."""
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path / 'library.db'}"
        return
    name, server = f"test_{secrets.token_hex(4)}", sa.make_url(POSTGRES).set(drivername="postgresql+psycopg")
    engine = sa.create_engine(server, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)
    with engine.connect() as connection:
        connection.execute(sa.text(f"CREATE DATABASE {name}"))
        yield server.set(drivername="postgresql", database=name).render_as_string(False)
        connection.execute(sa.text(f"DROP DATABASE {name} WITH (FORCE)"))
