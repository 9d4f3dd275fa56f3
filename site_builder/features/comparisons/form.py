"""What the Compare dialog's template needs of the settings table."""

from qengine.compare.plan import MAX_SETUPS
from qengine.compare.sweep import SWEEPABLE
from qengine.settings import SPECS

_FIRST_KEYS = ("alpha", "learning_rate", "gamma", "epsilon", "lambda", "planning")
_OWN_CONTROLS = ("world", "algo", "code")
# Values to start a sweep from, where ten even steps up to 1 would say little.
_SUGGESTED = {
    "gamma": "0.5 0.7 0.9 0.99",
    "epsilon": "0 0.05 0.1 0.2 0.4",
    "epsilon_decay": "0.9 0.95 0.99 1",
    "alpha_decay": "0.9 0.95 0.99 1",
    "epsilon_min": "0 0.01 0.05 0.1",
    "slip": "0..0.5:6",
    "noise": "0..10:6",
    "planning": "0 1 2 5 10",
    "buffer": "0 10 100 1000",
    "batch": "1 4 16",
    "target_sync": "0 10 50 200",
    "learning_rate": "0.005 0.01 0.02 0.05",
    "limit": "10 30 100 300",
    "step_reward": "-1..0:5",
}


def form_context() -> dict[str, object]:
    return {
        "most_setups": MAX_SETUPS,
        "first_keys": _FIRST_KEYS,
        "folded_keys": [key for key in SPECS if key not in (*_FIRST_KEYS, *_OWN_CONTROLS)],
        "sweeps": {
            key: _SUGGESTED.get(key, "-1..1:5" if SPECS[key].low < 0 else "0.1..1:10")
            for key in sorted(SWEEPABLE, key=lambda key: SPECS[key].of_world)
        },
    }
