"""Tests under conda and SLURM. They skip unless .ci/run has set those up."""
