"""The `heatprint` command."""
