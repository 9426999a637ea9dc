"""Flags, then `qetriage.toml`, then the user's own configuration, then defaults."""

from qetriage.settings.keys import Settings
from qetriage.settings.loading import SETTINGS_FILE, load_settings, settings_folder

__all__ = ["SETTINGS_FILE", "Settings", "load_settings", "settings_folder"]
