"""Python reads a bundle of certificates once for all operations, and it still decides who is trusted."""

import json
import sys

from .rig import plain_server, sample_project


def test_a_context_made_in_an_operation_verifies_real_servers_as_it_was_told(tmp_path):
    project = sample_project(tmp_path)
    with plain_server(project, {"/a": {}}):
        (tmp_path / "cert.pem").rename(tmp_path / "other.pem")
    with plain_server(project, {"/a": {}}) as bases:
        done = project.run(sys.executable, "trust.py", bases["https"])
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        # A broken bundle is read each time, and each time its operation got the error.
        "reads": ["cert.pem", "other.pem", "key.pem", "key.pem"],
        "stored": 1,
        "replies": [200] * 3 + ["SSLCertVerificationError"] * 3,
    }
