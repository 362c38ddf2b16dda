"""Samples under settings, to findings: numbers and codes, the same for every task. Nothing is computed unasked."""
