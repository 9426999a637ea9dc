"""`NAME.error.txt`, in words for whoever dropped the file."""

import errno
from contextlib import suppress
from pathlib import Path

from qetriage.daemon.layout import Folder
from qetriage.daemon.ledger import printable
from qetriage.daemon.protocol import Cause, Failure, Job
from qetriage.system.terminal import one_line
from qetriage.system.writing import OPEN_MODE, write_files

_RETRYING = "qetriage keeps trying, so there is no need to copy the file in again."
_WHAT_TO_DO = {
    Cause.BAD_FILE: "Put that right, or pass this note to the file's sender. Then copy the corrected file "
    "into the same folder.",
    Cause.UNREADABLE: f"Close any program that has the file open, and let everyone read it. {_RETRYING}",
    Cause.UNWRITABLE: "Close the earlier result if it is open. Otherwise show this note to whoever runs "
    f"qetriage. {_RETRYING}",
    Cause.SETUP: f"Nothing is wrong with the file. Show this note to whoever runs qetriage. {_RETRYING}",
    Cause.CRASH: "Split the job into smaller files, or export it again, and copy it in. If that fails too, "
    "show this note to whoever runs qetriage.",
}
_CAUSES = {
    errno.ENOSPC: "the disk is full",
    errno.EDQUOT: "the disk is full (its quota is used up)",
    errno.EACCES: "it is open in another program, or permission is denied",
    errno.ENOENT: "the folder is missing",
}


def explain_os_error(error: OSError, *, writing: bool) -> str:
    cause = _CAUSES.get(error.errno or 0) or error.strerror or type(error).__name__
    if writing and error.errno == errno.EBUSY and error.filename:
        cause = f"{Path(error.filename).name} is open in another program, or protected"
    return f"the result cannot be written: {cause}" if writing else f"it cannot be read: {cause}"


def write_error_file(job: Job, failure: Failure, *, final: bool) -> None:
    paragraphs = [
        f"{job.name} has not been checked{'' if final else ' yet'}.",
        f"Why: {failure.reason}",
        f"What to do: {_WHAT_TO_DO[failure.cause]}",
    ]
    if job.folder.output(job.name).exists():
        paragraphs.append(
            "The file of that name beside this note may come from an earlier version of the job."
        )
    paragraphs.append("This note is removed as soon as the file has been checked.")
    job.folder.make_destinations()
    text = "\n\n".join(one_line(printable(paragraph)) for paragraph in paragraphs) + "\n"
    mode = job.mode if failure.cause == Cause.BAD_FILE else OPEN_MODE  # only that reason may quote the file
    write_files({job.folder.error_file(job.name): text.encode("utf-8")}, mode)


def remove_error_file(folder: Folder, name: str) -> None:
    """A note that someone has open must not make a good result count as unwritten."""
    with suppress(OSError):
        folder.error_file(name).unlink()
