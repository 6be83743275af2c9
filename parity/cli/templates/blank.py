from sdk_parity import Half

half = Half(
    # Make your SDK's client here, from `config["base_url"]` and `config["api_key"]`.
    client=lambda config: config,
)
