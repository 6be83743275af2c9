# frozen_string_literal: true

require_relative "arguments"
require_relative "types"

module SdkParity
  # Describes the objects that a call by name reaches, and calls their methods. The client is the first.
  class Surface
    COMMON = [Object, Kernel, BasicObject, Comparable, Enumerable].freeze
    # The one statement of a method that only gives a resource.
    GIVES_RESOURCE = /\A\s*def \w+(\(\))?\s*[=;\n]\s*(@\w+\s*(\|\|=|$)|[A-Z][\w:]*\.new\b)/

    # The object whose method was called last.
    attr_reader :called

    def answer(command, client)
      case command["command"]
      when "members" then (@reached = []) && add(client)
      when "enter" then add(enter(command))
      when "signatures" then { signatures: signatures(@reached[command["from"]], command["member"]) }
      when "definitions" then { definitions: command["ids"].to_h { |id| [id, Types.definition(id)] } }
      when "build"
        @built = Arguments.new(command, @parameters)
        { built: @built.read_back }
      else raise ArgumentError, "sdk-parity does not know the command #{command['command']}"
      end
    end

    def invoke(command)
      @called = @reached[command["from"]]
      callable(@called, command["member"]).call(*@built.positional, **@built.keywords)
    end

    private

    # Stands for an object of which only the class is known.
    Unmade = Struct.new(:kind)

    def enter(command)
      owner = @reached[command["from"]]
      name = command["member"]
      case command["how"]
      when "call" then invoke(command)
      when "type" then Unmade.new(Documentation.of(callable(owner, name)).returned_class)
      else read(owner, name)
      end
    end

    def read(owner, name)
      return entry(owner, name) if owner.is_a?(Hash)

      owner.is_a?(Module) && name.match?(/\A[A-Z]/) ? owner.const_get(name) : owner.public_send(name)
    end

    def entry(mapping, name) = mapping.find { |key, _| key.to_s == name }.last

    def callable(owner, name)
      case owner
      when Hash then entry(owner, name)
      when Unmade then owner.kind.instance_method(name)
      else Kernel.instance_method(:method).bind_call(owner, name)
      end
    end

    def add(value)
      @reached << value
      is_mapping = value.is_a?(Hash)
      members = is_mapping ? value.to_h { |key, own| [key.to_s, own.is_a?(Proc) ? "method" : "object"] } : members_of(value)
      { members: { handle: @reached.size - 1, class: is_mapping ? "" : kind_of(value).to_s, is_mapping:, members: } }
    end

    def kind_of(value)
      case value
      when Unmade then value.kind
      when Module then value
      else value.class
      end
    end

    def members_of(value)
      names = value.is_a?(Unmade) ? value.kind.public_instance_methods : value.public_methods
      return Types.nested_in(value).to_h { |name| [name, "object"] }.merge(methods_of(value, names)) if value.is_a?(Module)

      methods_of(value, names)
    end

    def methods_of(value, names)
      methods = names.grep(/\A[a-z]\w*[?!]?\z/i).to_h { |name| [name, callable(value, name)] }
      own = methods.reject { |_, method| Module <= method.owner || COMMON.include?(method.owner) || method.owner == Class }
      own.to_h { |name, method| [name, member_kind(value, method)] }
    end

    # Only a method that does no more than give a value is run to find out what that is.
    def member_kind(owner, method)
      return "method" if owner.is_a?(Unmade) || !method.arity.zero? || !only_gives_a_value?(method)

      Types.related?(method.call.class, kind_of(owner)) ? "object" : "other"
    rescue StandardError
      "other"
    end

    def only_gives_a_value?(method)
      source = Documentation.source_of(method)
      source.match?(/\A\s*attr_(reader|accessor)\b/) || source.match?(GIVES_RESOURCE)
    end

    def signatures(owner, name)
      return [] if owner.is_a?(Module) && name.match?(/\A[A-Z]/) && owner.const_defined?(name)

      method = callable(owner, name)
      return [] unless method.respond_to?(:parameters)

      documentation = Documentation.of(method)
      @parameters = Types.parameters(method, documentation)
      returned = documentation.returned_class
      is_resource = returned && Types.related?(returned, kind_of(owner)) && Types.resource?(returned)
      [{ parameters: @parameters, is_deprecated: documentation.tag?("deprecated"), returns_resource: (returned.name if is_resource) }]
    end
  end
end
