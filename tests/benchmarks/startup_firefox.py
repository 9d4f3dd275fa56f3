"""Start-up in Firefox."""

from functools import partial

from tests.benchmarks import startup

measure = partial(startup.measure, browser="Firefox", rounds=3)
