"""Start-up in WebKit."""

from functools import partial

from tests.benchmarks import startup

measure = partial(startup.measure, browser="WebKit", rounds=3)
