# Calls for the scenarios, fakes and secrets that every binding is held to.

require "json"
require "net/http"
require "sdk_parity"

Client = Struct.new(:url, :number, :state)

class FieldError < StandardError
  def initialize(request)
    super("no")
    @Request = request
  end
end

def fetch(url, headers = {})
  reply = Net::HTTP.get_response(URI(url), headers)
  reply.is_a?(Net::HTTPRedirection) ? fetch(URI.join(url, reply["location"]), headers) : reply.tap(&:value).body
end

def get(client, path) = JSON.parse(fetch(client.url + path))

def deaf_get(client, path)
  work = Thread.new { get(client, path) }
  work.value
rescue SdkParity::Cancelled
  work.value
end

def stream(client, path)
  Enumerator.new { |items| Net::HTTP.get_response(URI(client.url + path)) { |reply| reply.read_body { |own| own.each_char(&items) } } }
end

def ask(_, questions, context) = questions.map { |question| context.fake("model").call(question, n: 1) }

def ask_and_hide(client, questions, context)
  ask(client, questions, context)
rescue SdkParity::FakeError
  nil
end

def write(_, _, context)
  context.boundary("written")
  sleep(0.01)
  context.next_id
end

def leak(client, input, context)
  key = context.config["pass"]
  text = { "plain" => key, "percent" => URI.encode_www_form_component(key), "base64" => ["user:#{key}"].pack("m0") }[input["how"]]
  case input["where"]
  when "result" then { debug: [text] }
  when "message" then raise "bad key #{text}"
  when "field" then raise FieldError, { key: text }
  when "cause" then raise "no", cause: IOError.new(text)
  when "log" then warn(text)
  when "print" then puts(text)
  when "url" then fetch("#{client.url}/a?k=#{text}")
  when "header" then fetch("#{client.url}/a", "x-key" => text)
  end
end

unplayed = ->(*) { exit }
SdkParity.half(
  client: lambda do |config, context|
    Client.new(config["base_url"], context.state[:clients] = context.state.fetch(:clients, 0) + 1, context.state)
  end,
  close: ->(client) { client.state[:closed] = client.state.fetch(:closed, 0) + 1 },
  error: ->(_) { "failed" },
  handlers: {
    about: ->(client, _) { [client.number, client.state.fetch(:closed, 0), Time.now] },
    deaf_get: method(:deaf_get),
    born: unplayed, stubborn_get: unplayed, write_and_roll_back: unplayed,
    **%i[get stream ask ask_and_hide write leak].to_h { |name| [name, method(name)] }
  }
)
