"""Runs the benchmarks that are named, or all of them, each in a process of its own."""

import subprocess
import sys

MODULES = {
    "speed": "tools.bench.speed",
    "release": "tools.bench.release",
    "load": "tools.bench.load",
    "batches": "tools.bench.batches",
    "browser": "tools.bench.browser",
    "comparison": "tools.bench.comparison",
    "simulation": "tools.bench.simulation",
    "decoys": "tools.bench.decoys",
    "sheets": "tools.bench.sheets",
    "passages": "tools.passages",
    "research": "tools.research",
    "crawling": "tools.research.crawling",
    "reading": "tools.reading.benchmark",
    "pdfs": "tools.pdfs.benchmark",
}

if unknown := set(sys.argv[1:]) - MODULES.keys():
    sys.exit(f"Unknown benchmark {', '.join(unknown)}. The known ones: {', '.join(MODULES)}.")
for name in sys.argv[1:] or MODULES:
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", MODULES[name]], check=True)
