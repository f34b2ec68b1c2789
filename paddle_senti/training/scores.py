"""How far to trust a score."""

import math

_Z = 1.96


def interval(share: float, count: float) -> tuple[float, float]:
    """Wilson's 95% interval for a `share`, such as an accuracy, that was measured on `count` examples."""
    spread = _Z * math.sqrt(share * (1 - share) * count + _Z**2 / 4)
    middle, total = share * count + _Z**2 / 2, count + _Z**2
    return max(0.0, (middle - spread) / total), min(1.0, (middle + spread) / total)
