import subprocess

import psutil

from internet_search.net.browser import processes


def test_only_a_child_past_the_memory_limit_is_killed(monkeypatch):
    command = ["sh", "-c", "sleep 60 & echo started; wait $!"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as shell:
        shell.stdout.readline()
        parent = psutil.Process(shell.pid)
        processes.kill_oversized_children(parent)
        assert [processes.is_alive(child) for child in processes.descendants(parent)] == [True]
        monkeypatch.setattr(processes, "MAX_PROCESS_BYTES", 1)
        processes.kill_oversized_children(parent)
        assert shell.wait(10) == 128 + 9
    assert not processes.is_alive(parent)
    assert processes.descendants(parent) == []
