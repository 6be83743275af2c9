import json
import sys
from urllib.request import urlopen


def get_item(config, input):
    with urlopen(f"{config['base_url']}/items/{input['id']}") as reply:
        return json.load(reply)


def say(message):
    print(json.dumps(message), flush=True)


handlers = {"get_item": get_item}
say({"hello": {"protocol": 1, "half": {"handlers": list(handlers)}}})
for line in sys.stdin:
    job = json.loads(line)["run"]
    try:
        answer = {"result": handlers[job["handler"]](job["config"], job["input"])}
    except OSError as error:
        answer = {"error": {"status": getattr(error, "code", None)}}
    say({"done": {"id": job["id"], **answer}})
