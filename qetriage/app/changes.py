"""The routes that change a file. An upload is the request's whole body."""

import os
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Annotated, Any

import anyio
from fastapi import APIRouter, Depends, Query, Request

from qetriage.app import clients, dismissals, hand_in
from qetriage.app.job import Job
from qetriage.app.web import ClientName, JobName, TheJob, TheSite, TooLargeError
from qetriage.app.workspace import PRIVATE, NotFoundError, checked_name
from qetriage.daemon.heartbeat import read_heartbeat
from qetriage.daemon.ledger import State
from qetriage.errors import InputError
from qetriage.formats import DEFAULT_LIMITS
from qetriage.tables.files import MAX_BYTES

router = APIRouter()


def _upload(limit: int, unit: int) -> Any:
    async def receive(site: TheSite, request: Request, name: str) -> AsyncIterator[Path]:
        name, size = checked_name(name), 0
        too_large = TooLargeError(f"{name}: is over the limit of {limit // unit} MB. Split it")
        if int(request.headers.get("content-length", 0)) > limit:
            raise too_large
        with site.workspace.upload_folder() as folder:
            (path := folder / name).touch(PRIVATE)
            async with await anyio.open_file(path, "wb") as file:
                async for chunk in request.stream():
                    if (size := size + len(chunk)) > limit:
                        raise too_large
                    await file.write(chunk)
                await file.flush()
                await anyio.to_thread.run_sync(os.fsync, file.wrapped.fileno())
            yield path

    return Depends(receive)


Bilingual = Annotated[Path, _upload(DEFAULT_LIMITS.file_bytes, 10**6)]
List = Annotated[Path, _upload(MAX_BYTES, 2**20)]


@router.post("/add-client")
def add_client(site: TheSite, client: ClientName) -> None:
    with site.changing:
        clients.folder_of(site.workspace, client, create=True)


@router.post("/add-job")
def add_job(site: TheSite, client: ClientName, upload: Bilingual, replace: bool = False) -> None:
    with site.changing:
        clients.add_job(site.workspace, client, upload, replace)


@router.post("/add-list")
def add_list(site: TheSite, client: ClientName, kind: clients.Kind, upload: List) -> None:
    folder = clients.folder_of(site.workspace, client)
    clients.check_list(kind, upload)
    with site.changing:
        clients.add_list(site.workspace, folder, kind, upload)


@router.post("/remove-list")
def remove_list(site: TheSite, client: ClientName, kind: clients.Kind, file: str, pair: str = "") -> None:
    with site.changing:
        folder = clients.folder_of(site.workspace, client)
        clients.remove_list(site.workspace, folder, kind, clients.NamedList(file, pair))


@router.post("/remove-job")
def remove_job(site: TheSite, name: JobName) -> None:
    with site.workspace.ledger() as (ledger, _):
        is_stray = any(name in folder.strays for folder in read_heartbeat(ledger).folders)
    with site.changing:
        site.workspace.set_aside(
            site.workspace.inbox / (name if is_stray else site.workspace.entry(name).name)
        )


@router.post("/check-again")
def check_again(site: TheSite, name: JobName) -> None:
    if (entry := site.workspace.entry(name)).gone:
        raise InputError(f"{name} has left the inbox. Add it again")
    with site.workspace.ledger() as (ledger, _):
        ledger.request(entry)
    if entry.state == State.DONE:
        site.follow_up.add(name)


@router.post("/dismiss")
def dismiss(site: TheSite, job: TheJob, digest: str, position: int, dismissed: bool) -> dict[int, bool]:
    """Answers with the state of every flag, since a repetition shares its decision."""
    with site.changing:
        if digest != job.entry.digest or job.entry.gone or position not in job.dismissed:
            raise NotFoundError("The job has changed since this page was opened. Load the page again")
        dismissals.decide(site.workspace, job.name, job.report.segments[position], dismissed)
        states = Job.open(site.workspace, job.name).dismissed
    site.follow_up.add(job.name)
    if states.get(position, dismissed) != dismissed:
        raise InputError("The accept list could not record that. Edit the client's list by hand")
    return states


@router.post("/rate")
def rate(site: TheSite, job: TheJob, item: str, rating: Annotated[float, Query(ge=0, le=100)]) -> None:
    with site.changing:
        job.rate(item, rating)
    site.follow_up.add(job.name)


@router.post("/hand-in")
def take_back(site: TheSite, job: TheJob, upload: Bilingual) -> None:
    with site.changing:
        hand_in.hand_in(job, upload)
