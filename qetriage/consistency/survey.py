"""Runs the checks across a job, one language pair at a time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from qetriage.consistency import address, repeats, terms
from qetriage.consistency.lines import Found, Line, Lines
from qetriage.estimator.protocol import Estimator
from qetriage.segment import Finding, Pair

Survey = Mapping[Line, Sequence[Finding]]

_CHECKS: dict[str, Callable[[Lines, Estimator | None], Found]] = {
    "inconsistent": repeats.inconsistent,
    "same-target": repeats.same_target,
    "term-inconsistent": terms.inconsistent_terms,
    "form-of-address": address.other_forms,
}
IDS = tuple(_CHECKS)
MOST_OF_A_KIND = 3


def survey(
    lines: Iterable[Line], estimator: Estimator, disabled: Callable[[Pair], Collection[str]]
) -> Survey:
    """The order of the lines does not matter."""
    by_pair: dict[Pair, dict[Line, int]] = defaultdict(dict)
    for line, count in sorted(Counter(lines).items()):
        by_pair[line.pair][line] = count
    found: dict[Line, list[Finding]] = defaultdict(list)
    for pair, group in by_pair.items():
        if not any(line.is_open for line in group):
            continue
        model = estimator if all(language and estimator.covers(language) for language in pair) else None
        for check in (check for name, check in _CHECKS.items() if name not in disabled(pair)):
            for line, finding in check(group, model):
                if line.is_open and sum(each.id == finding.id for each in found[line]) < MOST_OF_A_KIND:
                    found[line].append(finding)
    return dict(found)
