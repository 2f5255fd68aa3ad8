"""From networks to the features that are classified."""
