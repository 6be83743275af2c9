from collections.abc import Iterator
from typing import Any

from openai import OpenAI
from sdk_parity import Half


def respond(client: OpenAI, input: dict[str, Any]) -> Iterator[str]:
    with client.realtime.connect(model=input["model"]) as realtime:
        realtime.response.create(response={"instructions": input["instructions"]})
        for event in realtime:
            if event.type == "response.output_text.delta":
                yield event.delta
            if event.type == "response.done":
                break


half = Half(
    client=lambda config: OpenAI(base_url=config["base_url"], api_key=config["api_key"]),
    handlers={"respond": respond},
)
