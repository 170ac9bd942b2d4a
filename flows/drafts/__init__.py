"""Checking drafts against a workspace's facts, or against a file of them."""
