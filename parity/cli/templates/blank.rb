require "sdk_parity"

SdkParity.half(
  # Make your SDK's client here, from `config["base_url"]` and `config["api_key"]`.
  client: ->(config) { config }
)
