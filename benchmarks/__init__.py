"""Time heatprint against the plain way: `make bench`."""
