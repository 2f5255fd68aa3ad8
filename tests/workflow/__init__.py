"""Tests that really run the workflow."""
