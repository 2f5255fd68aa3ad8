"""What the Snakefile calls. Cluster jobs parse it again, so nothing here is scientific."""
