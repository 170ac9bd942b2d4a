"""From claims and findings to facts, and why each has its status."""
