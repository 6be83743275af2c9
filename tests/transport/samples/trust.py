"""Makes TLS contexts inside operations, and then uses them on a real server. Usage: trust.py URL."""

import json
import os
import ssl
import sys
import urllib.request

reads = []
read_bundle = ssl.SSLContext.load_verify_locations
ssl.SSLContext.load_verify_locations = lambda *args: reads.append(args[1]) or read_bundle(*args)

from sdk_parity import Half, verify  # noqa: E402

contexts = []


def make(_, file):
    contexts.append(ssl.create_default_context(cafile=file and os.path.abspath(file)))


def reaches(context):
    try:
        return urllib.request.urlopen(f"{sys.argv[1]}/a", context=context).status
    except OSError as error:
        return type(error.reason).__name__


def operation(number, file):
    expect = {"error": {"$$any": True}} if file == "key.pem" else {}
    return {"name": str(number), "handler": "make", "input": file, "expect": expect}


os.environ["SSL_CERT_FILE"] = os.path.abspath("other.pem")
files = ["cert.pem", "cert.pem", "cert.pem", "other.pem", None, None, "key.pem", "key.pem"]
fixtures = {"version": 2, "operations": [operation(*each) for each in enumerate(files)]}
verify(fixtures, Half(client=lambda config: None, handlers={"make": make}))
os.environ["SSL_CERT_FILE"] = os.path.abspath("cert.pem")
seen = {"reads": [os.path.basename(file) for file in reads], "stored": contexts[2].cert_store_stats()["x509"]}
print(json.dumps({**seen, "replies": [reaches(context) for context in contexts]}))
