import asyncio
import os
import time
from functools import partial

import pytest
from starlette.exceptions import HTTPException

from verify.web import jobs as module
from verify.web.jobs import Jobs
from verify.workers.pool import Pool, Stopped
from verify.workers.worker import Worker

FOREVER = 600


def stuck():
    yield "begun"
    time.sleep(FOREVER)


def dying():
    yield "begun"
    os._exit(1)


def process_id():
    yield os.getpid()


def run(jobs, job, seconds=FOREVER):
    return jobs.run(job, seconds, asyncio.Event().wait())


def with_jobs(scenario, size):
    with Worker() as first, Worker() as second:
        asyncio.run(asyncio.wait_for(scenario(Jobs([first, second][:size])), 60))


def test_others_are_answered_while_one_request_is_stuck():
    async def scenario(jobs):
        first = asyncio.create_task(run(jobs, stuck))
        await asyncio.sleep(0)
        others = (run(jobs, partial(range, n)) for n in (1, 2, 3))
        assert await asyncio.gather(*others) == [0, 1, 2]
        assert not first.done()

    with_jobs(scenario, size=2)


def test_one_writer_keeps_one_worker():
    async def scenario(jobs):
        assert len({await run(jobs, process_id) for _ in range(4)}) == 1

    with_jobs(scenario, size=2)


@pytest.mark.parametrize(("job", "reason"), [(stuck, "limit of 1 s"), (dying, "killed")])
def test_a_job_that_is_late_or_dies_keeps_what_it_had_done(job, reason):
    async def scenario(jobs):
        with pytest.raises(Stopped, match=reason) as stopped:
            await run(jobs, job, seconds=1)
        assert stopped.value.so_far == ["begun"]

    with_jobs(scenario, size=1)


def test_an_abandoned_job_gives_up_its_worker():
    async def scenario(jobs):
        before = await run(jobs, process_id)
        with pytest.raises(HTTPException, match="Nobody waits"):
            await jobs.run(stuck, FOREVER, asyncio.sleep(0.1))
        assert await run(jobs, process_id) != before

    with_jobs(scenario, size=1)


def test_the_queue_is_bounded(monkeypatch):
    monkeypatch.setattr(module, "MOST_WAITING", 1)

    async def scenario(jobs):
        first = asyncio.create_task(run(jobs, stuck))
        await asyncio.sleep(0)
        with pytest.raises(HTTPException, match="busy"):
            await run(jobs, process_id)
        first.cancel()

    with_jobs(scenario, size=1)


def test_only_the_spare_workers_are_kept():
    async def scenario(pool):
        async def both():
            return set(await asyncio.gather(*(pool.run(process_id, FOREVER) for _ in range(2))))

        return await both(), await both()

    with Worker() as one, Worker() as other:
        first, second = asyncio.run(scenario(Pool([one, other], spare=1)))
    assert (len(first), len(first & second)) == (2, 1)
