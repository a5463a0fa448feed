"""All that differs between systems in running a worker. Whatever programs a worker starts must end when it does."""

import os
import subprocess
import sys
from contextlib import suppress
from typing import Any

if sys.platform == "win32":  # pragma: no cover
    import ctypes
    import struct

    import psutil

    START_OPTIONS: dict[str, Any] = {"creationflags": subprocess.CREATE_NO_WINDOW}
    _EXTENDED_LIMIT_INFORMATION = 9
    _KILL_ON_JOB_CLOSE = 0x2000

    def confine_this_process(max_bytes: int) -> None:
        """Joins a job whose only handle is this process's own, so that Windows ends the job when the process ends."""
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        limits = struct.pack("16xI124x", _KILL_ON_JOB_CLOSE)
        kernel.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, limits, len(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))

    def exit_with_parent() -> None:
        """An orphan keeps its parent's id, and that parent may be a launcher. So the pool passes its own id."""
        with suppress(psutil.NoSuchProcess):
            psutil.Process(int(sys.argv[1])).wait()
        os._exit(1)

    def kill(worker: subprocess.Popen[bytes]) -> None:
        worker.kill()

else:
    import resource
    import signal
    import time

    # In a group of its own, a worker is also spared the Ctrl-C of a parent that may still want its result.
    START_OPTIONS: dict[str, Any] = {"process_group": 0}
    _NICENESS = 5
    _PARENT_CHECK_SECONDS = 0.25

    def confine_this_process(max_bytes: int) -> None:
        # When every core is busy, the parent must still get its turn to answer pings and to refuse calls.
        os.nice(_NICENESS)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if sys.platform == "linux":
            # The parent watches the sum at intervals, and this stops a single sudden allocation. A lower limit stays.
            with suppress(ValueError):
                resource.setrlimit(resource.RLIMIT_DATA, (max_bytes, max_bytes))

    def exit_with_parent() -> None:
        parent = os.getppid()
        while os.getppid() == parent:
            time.sleep(_PARENT_CHECK_SECONDS)
        with suppress(ProcessLookupError):
            os.killpg(os.getpid(), signal.SIGKILL)
        os._exit(1)

    def kill(worker: subprocess.Popen[bytes]) -> None:
        # Once the worker has been waited for, its number may be another's. macOS refuses a group of zombies.
        if worker.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(worker.pid, signal.SIGKILL)
