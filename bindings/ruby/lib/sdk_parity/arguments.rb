# frozen_string_literal: true

require "time"
require_relative "attachments"
require_relative "plain"

module SdkParity
  # Makes the arguments that the command asks for.
  class Arguments
    # `read_back` holds the plain form of each model that the command wants to see.
    attr_reader :positional, :keywords, :read_back

    def initialize(command, parameters)
      @read_back = []
      @positional = command["positional"].zip(parameters).map { |own, parameter| argument(own, parameter) }
      @keywords = command["keywords"].to_h do |name, own|
        [name.to_sym, argument(own, parameters.find { |parameter| parameter[:name] == name })]
      end
    end

    private

    # A hash with no stated keys has symbols, as its callers write them. Those inside it are users' data.
    def argument(written, parameter)
      value = build(written)
      is_untyped = parameter && parameter[:passing] == "positional" && ["any", { map: "any" }].include?(parameter[:type])
      is_untyped && value.is_a?(Hash) ? value.transform_keys(&:to_sym) : value
    end

    def build(written)
      kind, content = written.first if written.is_a?(Hash)
      case kind
      when "plain" then content
      when "list", "tuple", "set" then content.map { |own| build(own) }
      when "object" then content.transform_values { |own| build(own) }
      when "native" then native(content["type"]["kind"], content["value"])
      when "model" then model(content)
      else raise ArgumentError, "an optional positional parameter cannot be left out before another"
      end
    end

    def native(kind, value)
      case kind
      when "bytes" then value["base64"].unpack1("m")
      when "file", "stream" then File.new(value)
      when "date" then Date.iso8601(value)
      else Time.iso8601(value.size == 10 ? "#{value}T00:00:00Z" : value)
      end
    end

    def model(written)
      fields = written["fields"].merge(written["extra"]).to_h { |name, own| [name.to_sym, build(own)] }
      made = instance(Types.class_of(written["id"]), fields)
      @read_back << Plain.new(reads_files: false).write(made) if written["read_back"]
      made
    end

    def instance(kind, fields)
      return fields unless kind
      return kind.new(**fields) unless kind < Struct

      kind.new.tap { |own| fields.each { |name, value| own[name] = value } }
    end
  end
end
