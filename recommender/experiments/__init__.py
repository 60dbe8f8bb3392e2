"""Impressions of job lists, attribution, and A/B tests of the job models."""
