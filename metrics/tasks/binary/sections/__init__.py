"""The sections that only two classes have."""
