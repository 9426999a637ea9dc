"""Which folders are watched, and where the files of each result go."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_state_path

from qetriage.errors import UsageError
from qetriage.system.places import Places, path_inside, real

ERROR_SUFFIX = ".error.txt"


def state_folder(named: Path | None) -> Path:
    return real(named or user_state_path("qetriage", appauthor=False))


@dataclass(frozen=True, slots=True)
class Folder:
    root: Path
    out: Path
    reports: Path  # the same as `out` unless the reports are kept apart
    label: str  # its own subfolder of both, when several folders are watched
    ours: frozenset[Path]  # folders that the daemon writes to, which no scan enters

    def output(self, name: str) -> Path:
        return self.out / self.label / name

    def reports_folder(self, name: str) -> Path:
        return (self.reports / self.label / name).parent

    def error_file(self, name: str) -> Path:
        return self.output(name + ERROR_SUFFIX)

    def make_destinations(self) -> None:
        """Never their parents: a share that is gone must not be replaced by an empty local folder."""
        self.out.mkdir(exist_ok=True)
        self.reports.mkdir(exist_ok=True)


def lay_out(named: Sequence[Path], out: Path, reports: Path | None, state: Path) -> list[Folder]:
    roots: list[Path] = []
    for root in map(real, named):
        if root not in Places(roots):
            roots.append(root)
    out, reports = real(out), real(reports or out)
    for inner, outer in itertools.permutations(roots, 2):
        if path_inside(inner, outer):
            raise UsageError(f"{inner} is inside {outer}, which is watched with all its subfolders; name one")
    for root, (flag, place) in itertools.product(roots, (("--out", out), ("--reports", reports))):
        if path_inside(root, place):
            raise UsageError(
                f"{flag} {place} is or holds the watched folder, so results could be taken for inputs; "
                "name a folder beside it or inside it"
            )
    labels = _labels(roots) if len(roots) > 1 else [""]
    ours = frozenset({out, reports, state})
    return [Folder(root, out, reports, label, ours) for root, label in zip(roots, labels, strict=True)]


def _labels(roots: list[Path]) -> list[str]:
    """Each folder's name, after as many of its parents' names as it takes to tell it from the others."""

    def label(root: Path, depth: int) -> str:
        return "-".join(re.sub(r"[\\/:]+", " ", part).strip() for part in root.parts[-depth:]).strip("-")

    labels = []
    for root in roots:
        for depth in range(1, len(root.parts) + 1):
            if sum(label(other, depth).casefold() == label(root, depth).casefold() for other in roots) == 1:
                break
        labels.append(label(root, depth))
    if len({name.casefold() for name in labels}) < len(labels):
        raise UsageError("two watched folders would share a subfolder of --out; rename one of them")
    return labels
