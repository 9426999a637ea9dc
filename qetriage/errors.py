"""Failures that a user can act on. Each message is one line: the cause, then what to do."""


class QetriageError(Exception):
    exit_code = 1


class InputError(QetriageError):
    """One input cannot be handled. Whoever knows the file's name puts it before the message."""


class ModelError(QetriageError):
    """The model or its encoder cannot be fetched or loaded."""


class UsageError(QetriageError):
    """The command line or the settings are wrong, so nothing should be tried."""

    exit_code = 2
