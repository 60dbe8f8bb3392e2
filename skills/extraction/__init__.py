"""Finds a vocabulary's skills in postings and résumés. Nothing here knows of Django."""

from skills.extraction.extractor import Extractor

__all__ = ["Extractor"]
