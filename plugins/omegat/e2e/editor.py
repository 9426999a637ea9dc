"""A running OmegaT, driven by the keyboard and read through host/Probe.java."""

import shlex
import subprocess
from collections import defaultdict
from contextlib import contextmanager

from plugins.omegat.build import DEBIAN_OMEGAT
from tests.helpers.waiting import wait_until

RED, ORANGE, BLUE = "ff2040", "ffa000", "6090e0"

PROJECT = """<?xml version="1.0" encoding="UTF-8"?>
<omegat><project version="1.0">
<source_dir>source</source_dir><target_dir>target</target_dir><tm_dir>tm</tm_dir>
<glossary_dir>glossary</glossary_dir><dictionary_dir>dictionary</dictionary_dir>
<source_lang>EN-GB</source_lang><target_lang>DE-DE</target_lang><sentence_seg>false</sentence_seg>
</project></omegat>"""
FILTERS = """<?xml version="1.0" encoding="UTF-8"?>
<filters removeTags="false" removeSpacesNonseg="true" preserveSpaces="false">
<filter className="qetriage.host.BilingualXliff" enabled="true">
<files sourceFilenameMask="*.xlf" targetFilenamePattern="${filename}" sourceEncoding="UTF-8"/>
</filter></filters>"""
PREFERENCES = """<?xml version="1.0" encoding="UTF-8"?>
<omegat><preference version="1.0">
<automatically_check_version>false</automatically_check_version>
<project_files_show_on_load>false</project_files_show_on_load>
<display_segment_sources>true</display_segment_sources>
<source_font>DejaVu Sans</source_font><source_font_size>14</source_font_size>
<screen_x>0</screen_x><screen_y>0</screen_y><screen_width>1000</screen_width><screen_height>480</screen_height>
<qetriage_url>http://127.0.0.1:{port}</qetriage_url>
</preference></omegat>"""


class Editor:
    def __init__(self, folder):
        self._snapshot = folder / "window.tsv"

    def shows(self):
        shown = defaultdict(list)
        if self._snapshot.exists():
            for line in self._snapshot.read_text("utf-8").splitlines():
                key, _, value = line.partition("\t")
                shown[key].append(value)
        return shown

    def colours(self):
        shown = self.shows()
        return {text: colour for colour in (RED, ORANGE, BLUE) for text in shown[colour]}

    def press(self, keys):
        subprocess.run(["xdotool", "key", keys], check=True)

    def next_flag(self, expected_segment):
        self.press("F9")
        wait_until(lambda: self.shows()["segment"] == [str(expected_segment)])

    def photograph(self, path):
        """With the pointer on the third target, so that its tooltip shows."""
        subprocess.run(
            ["xdotool", *shlex.split("mousemove 385 212 sleep 1 mousemove 388 210 sleep 2")], check=True
        )
        subprocess.run(["import", "-window", "root", "+dither", "-colors", "255", path], check=True)

    def retype(self, text):
        self.press("ctrl+a")
        subprocess.run(["xdotool", "type", "--delay", "25", text], check=True)
        wait_until(lambda: text in self.shows()["text"][0])


@contextmanager
def omegat(folder, jars, server_port):
    """Opens the project whose files are in `folder/project/source`."""
    project, config = folder / "project", folder / "config"
    for name in ("omegat", "target", "tm", "glossary", "dictionary"):
        (project / name).mkdir()
    (project / "omegat.project").write_text(PROJECT, "utf-8")
    (project / "omegat/filters.xml").write_text(FILTERS, "utf-8")
    config.mkdir()
    (config / "plugins").symlink_to(jars)
    (config / "omegat.prefs").write_text(PREFERENCES.format(port=server_port), "utf-8")

    log = folder / "omegat.log"
    command = ["java", "-XX:TieredStopAtLevel=1", "-jar", DEBIAN_OMEGAT, f"--config-dir={config}", project]
    with log.open("wb") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
    try:
        editor = Editor(folder)
        wait_until(lambda: any(editor.shows()["text"]), seconds=120)
        yield editor
        assert "\tat qetriage." not in log.read_text("utf-8", "replace")
    finally:
        process.kill()
        process.wait()
