"""Files in a watched folder that someone may have meant as jobs, and that qetriage does not read."""

from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path

from qetriage.daemon.listing import OTHERS_LISTED
from qetriage.pipeline.inputs import is_input_name, is_litter
from qetriage.settings import SETTINGS_FILE, Settings

_SYSTEM_FILES = ("thumbs.db", "desktop.ini", ".tmp", ".part", ".crdownload", "~")


class Strays:
    def __init__(self, root: Path, settings_in: Callable[[Path], Settings]) -> None:
        self._root, self._settings_in = root, settings_in
        self._version: int | None = None
        self._named: set[Path] = set()

    def among(self, ignored: Iterable[str], settings_files: Iterable[Path], version: int) -> list[str]:
        """`version` changes whenever the settings do."""
        if version != self._version:
            self._version, self._named = version, set(self._named_by(settings_files))
        return list(islice(filter(self._is_stray, sorted(ignored)), OTHERS_LISTED))

    def _named_by(self, settings_files: Iterable[Path]) -> Iterable[Path]:
        """The lists and model folders."""
        for folder in {file.parent for file in settings_files if file.name == SETTINGS_FILE}:
            try:
                settings = self._settings_in(folder)
                paths = [*settings.files, Path(settings.model)]
            except Exception:  # a job's failure reports it, and until then any file here may be a list
                paths = [folder]
            yield from (path.relative_to(self._root) for path in paths if path.is_relative_to(self._root))

    def _is_stray(self, name: str) -> bool:
        path = Path(name)
        return not (
            is_litter(path.name)
            or path.name.lower().endswith(_SYSTEM_FILES)
            or is_input_name(path.name)  # a link or a pipe, which `status` explains
            or (is_input_name(path.stem) and path.suffix.lower() not in (".xml", ".txt"))  # a marker
            or not self._named.isdisjoint((path, *path.parents))
        )
