"""Faults that rules can find. Only a sure fault is `serious` or `worthless`."""

from qetriage.checks.glossary import Glossary
from qetriage.checks.glossary_files import load_glossary
from qetriage.checks.lists import AcceptList, load_accept_list, load_terms
from qetriage.checks.options import CheckOptions
from qetriage.checks.running import CHECK_IDS, run_checks

__all__ = [
    "CHECK_IDS",
    "AcceptList",
    "CheckOptions",
    "Glossary",
    "load_accept_list",
    "load_glossary",
    "load_terms",
    "run_checks",
]
