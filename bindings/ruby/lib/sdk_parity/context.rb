# frozen_string_literal: true

require_relative "attachments"
require_relative "plain"

module SdkParity
  # Raised in a call that its step cancels. It is no StandardError, so an SDK does not retry after it.
  class Cancelled < Exception; end

  # What a scripted fake raises.
  class FakeError < StandardError; end

  # A handler's third argument, and the second of a `client` that asks for it.
  class Context
    # `state` lasts for the whole operation, across new clients.
    attr_reader :operation, :config, :state

    def initialize(job, connection)
      @operation, @config = job.values_at("operation", "config")
      @state = {}
      @connection = connection
    end

    # `prefix_1`, `prefix_2` and so on, the same in every language.
    def next_id(prefix = "id") = @connection.ask(:next_id, prefix)

    # Marks a place at which a step may ask to be cancelled.
    def boundary(name) = @connection.ask(:reach, name)

    # The callback that the fixture scripts under this name. Keywords count as one last argument.
    def fake(name)
      lambda do |*arguments|
        turn = @connection.ask(:call_fake, [name, Plain.new.write(arguments)])
        raise FakeError, turn["throws"] if turn["throws"]

        Attachments.input_of(turn)
      end
    end
  end
end
