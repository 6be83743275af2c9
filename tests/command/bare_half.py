"""A half with no sdk-parity package. Its input says what to do, misbehaviour included."""

import json
import os
import subprocess
import sys
import threading
import time
from urllib.request import Request, urlopen


def say(message):
    line = json.dumps(message)
    if "TRANSCRIPT" in os.environ:
        with open(os.environ["TRANSCRIPT"], "a") as transcript:
            transcript.write(line + "\n")
    print(line, flush=True)


def fetch(url, body=None):
    request = Request(url, body.encode(), {"content-type": "text/plain"}) if body else url
    with urlopen(request) as reply:
        return reply.read().decode()


def leave_a_child(record):
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
    with open(record + ".new", "w") as pids:
        pids.write(f"{os.getpid()} {child.pid}")
    os.replace(record + ".new", record)


def run(job):
    given, config = job["input"], job["config"]
    done = {"id": job["id"], "result": given.get("returns")}
    print(f"working on {job['operation']}", file=sys.stderr, flush=True)
    if "child" in given:
        leave_a_child(given["child"])
    if "get" in given:
        url = config[given.get("base", "base_url")]
        body = fetch(url + given["get"], given.get("post", "").replace("URL", url))
        done["result"] = {"base": url, "body": body, "followed": fetch(body) if given.get("follow") else None}
    match given.get("fault"):
        case "exit":
            sys.exit(3)
        case "hang":
            time.sleep(120)
        case "noise":
            print("Downloading dependencies", flush=True)
        case "twice":
            say({"done": done})
        case "wrong id":
            done["id"] += 1000
        case "no outcome":
            del done["result"]
        case "late":
            threading.Timer(0.3, fetch, [config["base_url"] + "/late"]).start()
        case "retry for ever":
            while True:
                try:
                    fetch(config["base_url"] + "/again")
                except OSError:
                    continue
    say({"done": done})


say({"hello": {"protocol": 1, "half": {"handlers": ["do"]}, **json.loads(os.environ.get("HELLO", "{}"))}})
for line in sys.stdin:
    if "TRANSCRIPT" in os.environ:
        with open(os.environ["TRANSCRIPT"], "a") as transcript:
            transcript.write(line)
    run(json.loads(line)["run"])
