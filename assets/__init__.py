"""Static files: the live panel, templates, the logo and sample data."""
