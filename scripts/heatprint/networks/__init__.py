"""From series to networks: SINGLE precision matrices and static connectomes."""
