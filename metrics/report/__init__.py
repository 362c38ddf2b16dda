"""An evaluation in words, tables and charts, ready for any output to draw."""
