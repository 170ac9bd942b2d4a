"""The fifth stage: each figure of a sentence with its own words, and the names that it may belong to."""
