"""Any number of labels a row."""
