"""Refusing a job that cannot fit, before the system kills it."""

import mmap
import os
import sys
import time
from pathlib import Path

from mlrun.support.errors import MlrunError
from mlrun.support.threads import running_jobs

_ADVICE = "Use fewer rows or columns."
_ALWAYS_FITS = 2**26
_USABLE_SHARE = 0.9
_SECONDS_BETWEEN_LOOKS = 0.2
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def require_memory(size: float, purpose: str, advice: str = _ADVICE) -> None:
    """Stop if `size` bytes are more than the machine, its container or `ulimit -v` allows."""
    if size > _ALWAYS_FITS and size > (limit := memory_limit()):
        raise MlrunError(
            f"{purpose} needs {size / 1e9:,.1f} GB of memory, and there are {limit / 1e9:,.1f} GB.",
            advice,
        )


def require_memory_per_job(size: float, purpose: str, advice: str = _ADVICE) -> None:
    """For what each fold holds, so that folds which run side by side count together."""
    require_memory(size, purpose, advice)
    if (jobs := running_jobs()) > 1:
        require_memory(size * jobs, f"{purpose}, {jobs} times at once,", "Use fewer --jobs.")


def wait_until_memory_is_short() -> None:
    """On Linux, return once this process holds nearly all that there is."""
    while True:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        resident, of_files = map(int, Path("/proc/self/statm").read_text().split()[1:3])
        if (resident - of_files) * mmap.PAGESIZE > _USABLE_SHARE * memory_limit():
            return


def memory_limit() -> float:
    if sys.platform == "win32":
        import psutil

        return psutil.virtual_memory().total
    import resource

    physical = os.sysconf("SC_PHYS_PAGES") * mmap.PAGESIZE
    container = _CONTAINER_LIMIT.read_text().strip() if _CONTAINER_LIMIT.exists() else "max"
    caps = [int(container) if container.isdigit() else 0, resource.getrlimit(resource.RLIMIT_AS)[0]]
    return min([physical, *(cap for cap in caps if cap > 0)])
