"""Asking a language model, and keeping what it said."""
