require "sdk_parity"
require_relative "shop"

SdkParity.half(
  client: ->(_) { Shop::Client.new },
  handlers: { bug: ->(_, input) { input["a"].item_id }, wrong_call: ->(client, _) { client.shelf } }
)
