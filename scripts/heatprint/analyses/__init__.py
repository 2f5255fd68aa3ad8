"""Whole-cohort analyses: classification, fingerprints and edge sampling."""
