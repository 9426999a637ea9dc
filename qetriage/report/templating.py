"""The templates and the style that the saved summary, the daemon's index and the app share."""

import base64
import hashlib
import time
from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from qetriage.report import actions, files, plots, wording


@cache
def templates(*packages: str) -> Environment:
    """With the templates of these packages too."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in (*packages, "qetriage.report")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(
        wording=wording, actions=actions, files=files, WIDTH=plots.WIDTH, HEIGHT=plots.HEIGHT
    )
    environment.filters.update(thousands="{:,.0f}".format, sha256=_sha256, when=_when)
    return environment


def _sha256(script: str) -> str:
    """As a Content-Security-Policy spells it."""
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def _when(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))
