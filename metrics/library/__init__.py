"""Saved reports and their sign-offs, in SQLite or PostgreSQL."""

from .store import Entry, Library

__all__ = ["Entry", "Library"]
