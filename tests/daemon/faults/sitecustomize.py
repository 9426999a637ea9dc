"""Makes the system misbehave under a real daemon and its workers.

Each file in the folder QETRIAGE_TEST_FAULTS is a rule: an event, a pattern for its path, and what happens.
"""

import errno
import fnmatch
import os
import signal
import sys
import time
from pathlib import Path

RULES = Path(os.environ["QETRIAGE_TEST_FAULTS"])


def misbehave(event, arguments):
    if event not in ("open", "os.rename"):
        return
    path = str(arguments[1 if event == "os.rename" else 0])
    if not path.startswith(str(RULES.parent)) or path.startswith(str(RULES)):
        return
    for rule in RULES.glob("*.rule"):
        try:
            wanted, pattern, action = rule.read_text().split("\n")
        except (FileNotFoundError, ValueError):
            continue
        if event == wanted and fnmatch.fnmatch(path, pattern):
            with rule.with_suffix(".hits").open("a") as hits:
                hits.write(f"{os.getpid()}\n")
            act(action, rule, path)


def act(action, rule, path):
    if action == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    elif action == "hang":
        while rule.exists():
            time.sleep(0.05)
    elif action.startswith("raise "):
        raise ValueError(action)
    else:
        raise OSError(getattr(errno, action), os.strerror(getattr(errno, action)), path)


sys.addaudithook(misbehave)
