"""Runs a command, and prints its seconds and the peak MB of its processes together."""

import resource
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil


def main() -> None:
    sums = [0]

    def sample() -> None:
        while True:
            time.sleep(0.2)
            with suppress(psutil.NoSuchProcess):
                sums.append(sum(one.memory_info().rss for one in psutil.Process().children(recursive=True)))

    threading.Thread(target=sample, daemon=True).start()
    start = time.perf_counter()
    subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
    elapsed, largest = (
        time.perf_counter() - start,
        resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024,
    )
    print(elapsed, max(largest, *sums) / 2**20)


if __name__ == "__main__":
    main()
