# frozen_string_literal: true

require_relative "sdk_parity/context"
require_relative "sdk_parity/tests"
require_relative "sdk_parity/version"

# Makes a Ruby SDK one half of an sdk-parity gate. It describes the SDK, opens a client, calls it and closes
# it, as the parity command says. Every rule is the command's.
module SdkParity
  Half = Struct.new(:name, :client, :handlers, :result, :error, :close, :unsupported, :supports, keyword_init: true)
  private_constant :Half

  # By name.
  def self.halves = (@halves ||= {})

  # Defines a half of the file that calls this. docs/ruby.md explains the fields.
  def self.half(client:, name: "ruby", handlers: {}, result: nil, error: nil, close: nil, unsupported: {}, supports: [])
    raise ArgumentError, "there already is a half `#{name}`" if halves.key?(name)

    handlers = handlers.transform_keys(&:to_s)
    halves[name] = Half.new(name:, client:, handlers:, result:, error:, close:, unsupported:, supports:)
  end
end
