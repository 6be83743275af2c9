from algoliasearch.search.client import SearchClientSync
from sdk_parity import Half

half = Half(client=lambda config: SearchClientSync(config["app_id"], config["api_key"]))
