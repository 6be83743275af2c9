"""Runs a command, then prints its CPU seconds, wall seconds and peak kilobytes on a last line.

It is a process of its own, since a child's peak size starts from that of its parent.
"""

import os
import sys
import time

started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"\n{usage.ru_utime + usage.ru_stime} {time.perf_counter() - started} {usage.ru_maxrss}")
sys.exit(os.waitstatus_to_exitcode(status))
