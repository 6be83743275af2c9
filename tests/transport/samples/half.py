from clients import view
from sdk_parity import Half

half = Half(client=lambda config: config["base_url"], handlers={"view": view})
