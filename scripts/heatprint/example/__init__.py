"""The bundled example: a small simulated cohort, laid out as an HCP download."""
