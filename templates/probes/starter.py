"""A probe for Python. It runs at the repository's root, with the project's interpreter."""

from jit_probe import call, cross, probe
from shop.discount import price

totals = [-1, 0, 0.5, 99, 100, 101, float("nan"), "100", None]

for total, member in cross(totals, [False, True]):
    call("price", price, total, member=member)

# Anything longer than one call takes a label of its own.
probe("price of a price", lambda: price(price(200)))
