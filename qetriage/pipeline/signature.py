"""The line in every report that says what made it: the version, the model and the thresholds."""

from pathlib import Path

from qetriage import __version__
from qetriage.estimator.protocol import Estimator
from qetriage.judging.rules import JudgeOptions, Rules


def signature(options: JudgeOptions, estimator: Estimator) -> str:
    parts = [f"qetriage {__version__}", f"model {estimator.name} {estimator.identity[:12]}"]
    if options.budget is not None:
        parts.append(f"budget {options.budget:g}%")
    if options.recall is not None:
        parts.append(f"recall {options.recall:g}%")
    parts.append(_spell(options, set(Rules.model_fields)))
    parts += [
        f"{pair}: {text}" for pair, rules in options.pairs if (text := _spell(rules, rules.model_fields_set))
    ]
    return "; ".join(parts)


def _spell(rules: Rules, keys: set[str]) -> str:
    """Files go by name alone, since reports are sent on."""
    spelled = []
    for key in (key for key in Rules.model_fields if key in keys):
        match getattr(rules, key):
            case float(number) | int(number):
                spelled.append(f"{key} {number:.3g}")
            case Path(name=name):
                spelled.append(f"{key} {name}")
            case (Path(), *_) as paths:
                spelled.append(f"{key} {' '.join(path.name for path in paths)}")
            case tuple(ids) if ids:
                spelled.append(f"{key} {' '.join(ids)}")
    return ", ".join(spelled)
