"""The `parity` command, which the native module holds."""

import os
import signal
import sys

from . import _native


def main() -> None:
    # Python would only act on Ctrl-C once the native call had returned.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A survey's halves import this very package, also where its environment is not activated.
    os.environ["PARITY_PYTHON"] = sys.executable
    sys.exit(_native.command(sys.argv[1:]))


if __name__ == "__main__":
    main()
