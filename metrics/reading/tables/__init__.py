"""Bytes and frames to named columns."""
