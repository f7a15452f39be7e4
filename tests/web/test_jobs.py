import asyncio
import os
import time

import pytest
from starlette.exceptions import HTTPException

from verify.web import jobs as module
from verify.web.jobs import Jobs
from verify.workers.pool import Pool

FOREVER = 600


def staying():
    return asyncio.Event().wait()


def with_jobs(scenario, size, seconds=FOREVER):
    with Pool(1) as first, Pool(1) as second:
        asyncio.run(asyncio.wait_for(scenario(Jobs([first, second][:size], seconds)), 60))


def test_others_are_answered_while_one_request_is_stuck():
    async def scenario(jobs):
        stuck = asyncio.create_task(jobs.run(staying(), time.sleep, FOREVER))
        await asyncio.sleep(0)
        assert await asyncio.gather(*(jobs.run(staying(), abs, -n) for n in range(3))) == [0, 1, 2]
        assert not stuck.done()

    with_jobs(scenario, size=2)


def test_one_writer_keeps_one_worker():
    async def scenario(jobs):
        assert len({await jobs.run(staying(), os.getpid) for _ in range(4)}) == 1

    with_jobs(scenario, size=2)


def test_a_job_that_is_late_or_dies_is_explained():
    async def scenario(jobs):
        with pytest.raises(HTTPException, match="limit of 1 s"):
            await jobs.run(staying(), time.sleep, FOREVER)
        with pytest.raises(HTTPException, match="killed"):
            await jobs.run(staying(), os._exit, 1)

    with_jobs(scenario, size=1, seconds=1)


def test_an_abandoned_job_gives_up_its_worker(monkeypatch):
    monkeypatch.setattr(module, "GRACE_SECONDS", 0.01)

    async def scenario(jobs):
        with pytest.raises(HTTPException):
            await jobs.run(asyncio.sleep(0.1), time.sleep, FOREVER)
        assert await jobs.run(staying(), abs, -1) == 1

    with_jobs(scenario, size=1)


def test_the_queue_is_bounded(monkeypatch):
    monkeypatch.setattr(module, "MOST_WAITING", 1)

    async def scenario(jobs):
        stuck = asyncio.create_task(jobs.run(staying(), time.sleep, FOREVER))
        await asyncio.sleep(0)
        with pytest.raises(HTTPException, match="busy"):
            await jobs.run(staying(), abs, -1)
        stuck.cancel()

    with_jobs(scenario, size=1)
