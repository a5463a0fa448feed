"""A worker for the pool's tests, which does what its job's `do` field says."""

import os
import subprocess
import sys
import time
from pathlib import Path

from internet_search.work.processes.child import serve
from internet_search.work.processes.messages import Message


def answer(job):
    print("A library's stray output must not reach the pipe.")
    held = b"x" * job.fields.get("hold_bytes", 0)
    pid = os.getpid()
    if job.fields.get("start_a_program"):
        quiet = dict.fromkeys(["stdin", "stdout"], subprocess.DEVNULL)
        pid = subprocess.Popen([sys._base_executable, "-c", "import time; time.sleep(600)"], **quiet).pid
    if pid_file := job.fields.get("hang"):
        Path(pid_file + ".new").write_text(str(pid), encoding="ascii")
        Path(pid_file + ".new").rename(pid_file)
        time.sleep(600)
    if job.fields.get("crash"):
        os.abort()
    return Message({"pid": pid, "variables": list(os.environ), "held": len(held)}, job.parts)


if __name__ == "__main__":
    serve(answer)
