"""Alembic migrations, run by database.py when a library is opened."""
