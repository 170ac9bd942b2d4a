"""The fourth stage: each table as a whole, and then its figures."""
