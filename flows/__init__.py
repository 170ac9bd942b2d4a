"""The pipeline as plain functions, and the Prefect flow around them."""
