"""Succeeds if this Python has a SciPy that is recent enough for the tests."""
import sys
from importlib.metadata import distributions

versions = [tuple(map(int, found.version.split(".")[:2])) for found in distributions(name="scipy")]
sys.exit(0 if versions and versions[0] >= (1, 17) else 1)
