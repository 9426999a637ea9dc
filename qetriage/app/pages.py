"""The routes that show or download something."""

import time
from pathlib import Path
from typing import Any

from fastapi import APIRouter
from fastapi.responses import FileResponse, Response

from qetriage.app import clients, hand_in
from qetriage.app.job import UNDER_WAY, Job
from qetriage.app.web import JobName, Site, TheJob, TheSite, page
from qetriage.app.workspace import NotFoundError, Workspace
from qetriage.daemon import listing
from qetriage.daemon.heartbeat import read_heartbeat
from qetriage.daemon.ledger import State, printable
from qetriage.daemon.protocol import Activity
from qetriage.errors import InputError, QetriageError
from qetriage.report import page as summary_page
from qetriage.report.sheets import audit_item
from qetriage.system.terminal import describe

LONGEST_WAIT = 600  # seconds, for a download while its job is being checked
_PAUSE = 0.2

router = APIRouter()


@router.get("/")
def jobs(site: TheSite) -> Response:
    workspace = site.workspace
    with workspace.ledger() as (ledger, inbox):
        heartbeat, total = read_heartbeat(ledger), ledger.count(inbox, State.DONE)
        done = ledger.first(inbox, State.DONE, "finished DESC", listing.JOBS_LISTED)
        waiting, failed = (
            [
                listing.unfinished(entry.name, entry)
                for state in states
                for entry in ledger.first(inbox, state, "due", listing.OTHERS_LISTED)
            ]
            for states in (UNDER_WAY[::-1], (State.FAILED, State.BLOCKED, State.RETRYING))
        )
    problems = [heartbeat.problem, *(folder.problem for folder in heartbeat.folders)]
    strays = [listing.stray(name) for folder in heartbeat.folders for name in folder.strays]
    progress = {worker.file: worker for worker in heartbeat.workers}
    return page(
        "home.html",
        inbox=workspace.inbox,
        clients=clients.names(workspace),
        problems=[workspace.shortened(problem) for problem in problems if problem],
        loading=any(worker.activity == Activity.LOADING and not worker.file for worker in heartbeat.workers),
        failed=[job.reworded(workspace.shortened) for job in (*failed, *strays)],
        waiting=waiting,
        worker_of=lambda job: progress.get(printable(workspace.inbox.resolve() / job.name)),
        done=listing.worst_first(
            listing.finished(entry.name, entry).reworded(workspace.shortened)
            for entry in done
            if not entry.gone
        ),
        total=total if total > len(done) else 0,
        handed_in=lambda job: hand_in.record_path(workspace, job.entry).is_file(),
    )


@router.get("/clients")
def client_cards(site: TheSite) -> Response:
    return page("clients.html", cards=[_card(site.workspace, name) for name in clients.names(site.workspace)])


@router.get("/review")
def review(site: TheSite, job: TheJob) -> Response:
    return _job_page("review.html", site, job, **summary_page.context(job.audited))


@router.get("/rows")
def all_rows(job: TheJob) -> Response:
    values = summary_page.context(job.audited)
    return page("rows.html", **values, positions=values["order"], dismissed=_switches(job))


@router.get("/summary")
def summary(site: TheSite, job: TheJob) -> Response:
    return _job_page("summary.html", site, job, **summary_page.context(job.audited))


@router.get("/audit")
def audit(site: TheSite, job: TheJob) -> Response:
    """The page is given nothing that would sway the rater: no verdict, mark or place in the job."""
    report = job.report
    sample = [
        {
            "item": audit_item(report, position),
            "rating": job.ratings.get(position),
            "sides": summary_page.unmarked(report.segments[position]),
        }
        for position in report.audit_sample
    ]
    return _job_page("audit.html", site, job, sample=sample)


@router.get("/hand-in")
def handed_in(site: TheSite, job: TheJob) -> Response:
    return _job_page("hand_in.html", site, job, record=hand_in.latest(site.workspace, job.entry))


@router.get("/for-translator")
def flagged_copy(site: TheSite, name: JobName) -> Response:
    return _download(Path(_up_to_date(site, name).entry.output), Path(name).name)


@router.get("/saved-summary")
def saved_summary(site: TheSite, name: JobName) -> Response:
    entry = _up_to_date(site, name).entry
    return _download(listing.finished(name, entry).page or Path(entry.page), f"{Path(name).name}.qe.html")


@router.get("/delivery")
def delivery(site: TheSite, name: JobName) -> Response:
    if (record := hand_in.latest(site.workspace, site.workspace.entry(name))) is None:
        raise NotFoundError("Nothing has been handed in for this job")
    return _download(hand_in.delivery_path(site.workspace, name, record.delivered_as), record.delivered_as)


def _job_page(template: str, site: Site, job: Job, **values: Any) -> Response:
    """A job can still be read while its client's settings are broken."""
    entry, problem = job.entry, ""
    try:
        busy = site.follow_up.is_busy(job)
    except QetriageError as error:
        busy, problem = False, describe(error)
    remark = problem or ("" if entry.state in UNDER_WAY else entry.reason)
    dismissed = {} if problem else _switches(job)
    return page(
        template, **values, job=job, busy=busy, dismissed=dismissed, remark=site.workspace.shortened(remark)
    )


def _switches(job: Job) -> dict[int, bool]:
    """There are none where the input is gone, since no new result could be made."""
    try:
        return {} if job.entry.gone else job.dismissed
    except QetriageError:
        return {}


def _card(workspace: Workspace, name: str) -> dict[str, Any]:
    folder = workspace.inbox / name
    try:
        lists = {kind: clients.lists(workspace, folder, kind) for kind in clients.KINDS}
    except QetriageError as error:
        return {"name": name, "problem": workspace.shortened(describe(error)), "lists": {}}
    return {"name": name, "problem": "", "lists": lists}


def _up_to_date(site: Site, name: str) -> Job:
    """Never a file that lacks a decision."""
    deadline = time.monotonic() + LONGEST_WAIT
    while site.follow_up.is_busy(job := Job.open(site.workspace, name)):
        if time.monotonic() > deadline:
            raise InputError(f"{name} is still being checked. Try again when the list of jobs has it as done")
        time.sleep(_PAUSE)
    job = Job.open(site.workspace, name)
    if job.entry.state != State.DONE:
        raise InputError(f"{name} could not be checked again: {job.entry.reason}")
    if job.lacks_dismissals and not job.entry.gone:
        raise InputError(f"The result of {name} does not have your last decisions. Check the job again")
    return job


def _download(path: Path, name: str) -> Response:
    if not path.is_file():
        raise NotFoundError(f"{path} has been moved or deleted")
    return FileResponse(path, filename=printable(name), media_type="application/octet-stream")
