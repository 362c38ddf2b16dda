"""Numeric predictions."""
