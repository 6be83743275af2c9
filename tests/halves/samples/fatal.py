import itertools
import os
import signal

from sdk import Sdk
from sdk_parity import Half

FAULTS = {
    "is_killed": lambda: os.kill(os.getpid(), signal.SIGKILL),
    # A loop in C, which never lets another thread run.
    "blocks": lambda: any(itertools.repeat(False)),
}

half = Half(Sdk, {"get": lambda client, _: client.send(), "fatal": lambda _, name: FAULTS[name]()})
