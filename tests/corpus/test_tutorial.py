"""The tutorial, typed as it stands into an empty folder with the built packages."""

import re
import shlex

from newcomer import Newcomer
from support import ROOT
from test_docs import blocks

PAGE = "docs/tutorial.md"


def test_each_command_ends_as_the_page_says(tmp_path):
    newcomer = Newcomer(tmp_path)
    newcomer.succeed("pip", "install", *ROOT.glob("dist/*.whl"))
    newcomer.succeed("npm", "install", "--save-dev", *ROOT.glob("dist/*.tgz"))
    printed = ""
    for line in "".join(blocks(PAGE, "sh")).splitlines():
        command = shlex.split(line, comments=True)
        if command[0] == "cd":
            newcomer.folder /= command[1]
            (newcomer.folder / "stop-words.yaml").write_text(*blocks(PAGE, "yaml"))
            continue
        done = newcomer.run(*command, env={"PARITY_CACHE_DIR": str(tmp_path / "cache")})
        assert done.returncode == bool(re.search("# exit 1$", line)), (line, done.stdout, done.stderr)
        printed += done.stdout
    assert blocks(PAGE, "console")[0] in printed and "1 passed, 0 failed, 1 known" in printed
