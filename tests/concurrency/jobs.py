"""A worker for the pool's tests, which does what its job's `do` field says."""

import os
import time
from pathlib import Path

from internet_search.concurrency.processes.child import serve
from internet_search.concurrency.processes.messages import Message


def answer(job):
    print("A library's stray output must not reach the pipe.")
    held = b"x" * job.fields.get("hold_bytes", 0)
    if pid_file := job.fields.get("hang"):
        Path(pid_file + ".new").write_text(str(os.getpid()))
        Path(pid_file + ".new").rename(pid_file)
        time.sleep(600)
    if job.fields.get("crash"):
        os.abort()
    return Message({"pid": os.getpid(), "variables": list(os.environ), "held": len(held)}, job.parts)


if __name__ == "__main__":
    serve(answer)
