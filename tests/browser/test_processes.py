import subprocess
import sys

import psutil

from internet_search.net.browser import processes


def test_only_a_child_past_the_memory_limit_is_killed(monkeypatch):
    child = [sys._base_executable, "-c", "import time; print('started', flush=True); time.sleep(60)"]
    command = [sys._base_executable, "-c", f"import subprocess; print(subprocess.call({child!a}))"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.readline()
        parent = psutil.Process(process.pid)
        processes.kill_oversized_children(parent)
        assert [processes.is_alive(child) for child in processes.descendants(parent)] == [True]
        monkeypatch.setattr(processes, "MAX_PROCESS_BYTES", 1)
        processes.kill_oversized_children(parent)
        assert (int(process.stdout.readline()) != 0, process.wait(10)) == (True, 0)
    assert not processes.is_alive(parent)
    assert processes.descendants(parent) == []
