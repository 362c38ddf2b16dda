"""Two classes: cases are flagged or not."""
