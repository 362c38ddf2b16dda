"""Numbers only: no files, sentences or charts."""
