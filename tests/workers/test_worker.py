import multiprocessing
import os
import signal
import time
from functools import partial

import pytest

from verify.workers import Lost
from verify.workers.worker import Done, Worker

PATIENT = 600  # no test may need the clock


def process_id():
    yield os.getpid()


def receive(worker):
    return worker.receive(time.monotonic() + PATIENT)


KEPT = []


def growing():
    KEPT.append([object() for _ in range(10**6)])
    yield os.getpid()


def test_a_worker_is_replaced_once_it_has_grown():
    def process_of(job):
        worker.begin(job, PATIENT)
        return worker.collect(time.monotonic() + PATIENT)[0]

    with Worker(growth=10) as worker:
        first = process_of(growing)  # What one job needs is no growth.
        assert process_of(process_id) == process_of(growing) == first
        assert process_of(process_id) not in (first, Lost.killed())


def test_a_death_as_a_job_starts_needs_no_clock():
    with Worker() as worker:
        for _ in range(20):
            worker.begin(partial(os._exit, 1), PATIENT)
            assert receive(worker) == Lost.killed()


def test_nor_does_a_death_before_the_first_job():
    with Worker(partial(os._exit, 1)) as worker:
        worker.begin(process_id, PATIENT)
        assert receive(worker) == Lost.killed()


def test_nor_a_death_in_the_middle_of_a_result():
    with Worker() as worker:
        worker.begin(partial(map, bytes, [10**7]), PATIENT)
        assert worker.pipe.poll(60)
        worker.kill()
        assert receive(worker) == Lost.killed()


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_a_death_between_jobs_costs_nothing():
    with Worker() as worker:
        worker.begin(process_id, PATIENT)
        first = receive(worker)
        assert isinstance(receive(worker), Done)
        os.kill(first, signal.SIGKILL)
        while first in [child.pid for child in multiprocessing.active_children()]:
            time.sleep(0.01)
        worker.begin(process_id, PATIENT)
        assert receive(worker) not in (first, Lost.killed())
