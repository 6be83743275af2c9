from script import curl
from sdk_parity import Half

half = Half(client=lambda config: config["base_url"], handlers={"curl": curl}, urls="rewrite")
