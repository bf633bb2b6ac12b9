def vat(net: float, rate: float = 20) -> float:
    """Add value-added tax to a net price."""
    return round(net * (1 + rate / 100), 2)
