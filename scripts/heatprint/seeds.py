"""Seeds that derive from names, so that no result depends on job or table order."""

from collections.abc import Iterable
from hashlib import sha256


def seed_for(*names: object) -> int:
    """A 32-bit seed that depends on nothing but `names`."""
    return int.from_bytes(sha256("\0".join(map(str, names)).encode()).digest()[:4], "big")


def shuffled(subjects: Iterable[str], seed: int) -> list[str]:
    """A seeded order of subjects that adding or removing one leaves otherwise intact."""
    return sorted(subjects, key=lambda subject: (seed_for(seed, subject), subject))
