"""Finds a vocabulary's skills in postings and résumés. Nothing here knows of Django."""
