"""Find the runs of a study, check them and read their files."""
