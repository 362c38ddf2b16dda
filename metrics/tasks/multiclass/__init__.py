"""Three or more classes, one a case."""
