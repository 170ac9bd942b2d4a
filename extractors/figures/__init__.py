"""The first stage: every number of a document, with its unit and its place."""
