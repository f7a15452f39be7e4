"""Run work in other processes, so that a job that hangs or crashes costs only itself."""

from verify.workers.batch import cores, run_all
from verify.workers.limits import STEP_SECONDS, Lost, attempt

__all__ = ["STEP_SECONDS", "Lost", "attempt", "cores", "run_all"]
