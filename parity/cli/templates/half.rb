require "erb"
require "json"
require "net/http"
require "sdk_parity"

# Stands in for your SDK. Require the real one, and delete this.
class Client
  def initialize(base_url, api_key)
    @base_url = base_url
    @headers = { "authorization" => "Bearer #{api_key}" }
  end

  def get_item(id) = get("/items/#{ERB::Util.url_encode(id)}")

  def list_items(in_stock:) = get("/items?in_stock=#{in_stock}")

  private

  def get(path)
    reply = Net::HTTP.get_response(URI(@base_url + path), @headers)
    reply.value
    JSON.parse(reply.body)
  end
end

SdkParity.half(
  client: ->(config) { Client.new(config["base_url"], config["api_key"]) },
  error: ->(error) { { status: error.response.code.to_i } }
)
