from ollama import Client
from sdk_parity import Half

# Two methods need a key, which this client takes only as a header.
half = Half(client=lambda config: Client(headers={"authorization": f"Bearer {config['api_key']}"}))
