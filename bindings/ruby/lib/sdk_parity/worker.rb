# frozen_string_literal: true

# The program that the command starts: it loads the half in ARGV, and carries out the command's orders.

require_relative "../sdk_parity"
require_relative "connection"
require_relative "guard"
require_relative "operation"

module SdkParity
  module Worker
    # What no Ruby half can do.
    LACKING = { "clock" => "Ruby has no virtual clock", "crash" => "a Ruby client is not dropped mid-call" }.freeze

    def self.serve(file, name)
      connection = Connection.new
      Guard.install(connection)
      half = load_half(file, name)
      connection.say(:hello, { protocol: 1, takes_commands: VERSION, urls: "proxy", half: profile(half) })
      operation = nil
      while (message = connection.next_message)
        next connection.say(:event, operation.answer(message)) unless message["run"]

        operation = Operation.new(half, file, message["run"], connection)
      end
    end

    def self.load_half(file, name)
      load(file)
      halves = SdkParity.halves
      found = name ? halves[name] : halves.fetch("ruby", halves.values.first)
      found || abort("#{file} defines no half#{" `#{name}`" if name}: call `SdkParity.half` in it")
    end

    def self.profile(half)
      {
        name: half.name, handlers: half.handlers.keys, supports: half.supports, calls_by_name: true,
        unsupported: LACKING.merge(half.unsupported.transform_keys(&:to_s)), describes_errors: !half.error.nil?,
        packages: gems
      }
    end

    # Those that no other has brought in.
    def self.gems
      loaded = Gem.loaded_specs.values.reject(&:default_gem?)
      needed = loaded.flat_map(&:runtime_dependencies).map(&:name) << "sdk-parity"
      loaded.reject { |own| needed.include?(own.name) }
            .map { |own| { name: own.name, version: own.version.to_s, folder: own.full_gem_path } }
    end
  end
end

SdkParity::Worker.serve(ARGV.shift, ARGV.shift)
