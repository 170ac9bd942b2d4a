"""A draft's claims set against facts that were concluded elsewhere."""

from .judging import Judge, Judgement
from .kin import Directory

__all__ = ["Directory", "Judge", "Judgement"]
