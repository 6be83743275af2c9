# frozen_string_literal: true

require_relative "documentation"

module SdkParity
  # Gives parameters and classes as the command's model has them.
  module Types
    native = ->(kind) { { native: { kind: } } }
    SIMPLE = {
      %w[String Symbol] => "string", %w[Integer] => "integer", %w[Float Numeric] => "number", %w[nil NilClass] => "null",
      %w[Boolean true false] => "boolean", %w[Array] => { list: "any" }, %w[Hash] => { map: "any" },
      %w[Time DateTime] => native["date_time"], %w[Date] => native["date"], %w[IO StringIO] => native["stream"],
      %w[File Tempfile] => native["file"], %w[Pathname Proc] => { opaque: "an object of the caller's" }
    }.flat_map { |names, type| names.map { |name| [name, type] } }.to_h.freeze
    PASSING = { req: "positional", opt: "positional", rest: "rest", keyreq: "keyword", key: "keyword", keyrest: "keywords" }.freeze

    # By id: a class, or the fields of a hash parameter.
    @named = {}

    class << self
      def class_of(id) = @named[id].then { |own| own if own.is_a?(Class) }

      def parameters(method, documentation)
        method.parameters.select { |kind, _| PASSING.key?(kind) }.each_with_index.flat_map do |(kind, name), index|
          name = name.to_s.match?(/\A\w/) ? name.to_s : "arg#{index}"
          options = fields(documentation.options(name), documentation)
          next options.map { |own| own.merge(passing: "keyword") } if kind == :keyrest && options.any?

          stated = documentation.parameter(name) unless %i[rest keyrest].include?(kind)
          type = options.any? ? named("#{method.source_location.join(':')} #{name}", options) : parse(stated, documentation)
          [{ name:, type:, required: %i[req keyreq].include?(kind), passing: PASSING[kind] }]
        end
      end

      def definition(id)
        kind = class_of(id)
        { name: kind ? kind.name : "Hash", form: "model", fields: kind ? fields_of(kind) : @named[id] }
      end

      # Whether two classes lie in one top-level module, or in one folder.
      def related?(kind, other)
        folder = ->(own) { own.name && Object.const_source_location(own.name)&.first&.then { |file| ::File.dirname(file) } }
        top = ->(own) { own.name.to_s[/\A\w+/] }
        !folder[kind].nil? && !(kind <= Struct) && (top[kind] == top[other] || folder[kind] == folder[other])
      end

      # Whether a class has methods that take arguments, and is no model.
      def resource?(kind)
        takes_arguments = ->(name) { name.match?(/\A[a-z]\w*\z/) && !kind.instance_method(name).arity.zero? }
        !kind.method_defined?(:to_h) && !kind.method_defined?(:to_hash) && kind.public_instance_methods(false).any?(&takes_arguments)
      end

      # The names of a module's own classes and modules that have methods of their own.
      def nested_in(scope)
        loaded = scope.constants(false).reject { |name| scope.autoload?(name) }.to_h { |name| [name, scope.const_get(name)] }
        loaded.select { |_, own| own.is_a?(Module) && own.singleton_methods(false).any? }.keys
      end

      private

      def named(id, what)
        @named[id] = what
        { named: id }
      end

      def fields(types_by_name, documentation)
        types_by_name.map do |name, types|
          { name: name.to_s, type: parse(types, documentation), required: split(types.to_s).include?("required") }
        end
      end

      def fields_of(kind)
        documentation = Documentation.of_class(kind)
        if kind.respond_to?(:attribute_map) && kind.respond_to?(:openapi_types)
          generated = fields(kind.openapi_types.transform_values(&:to_s), documentation)
          return generated.each { |own| own[:wire_name] = kind.attribute_map[own[:name].to_sym].to_s }
        end
        return fields(kind.members.to_h { |name| [name.to_s, nil] }.merge(documentation.attributes), documentation) if kind < Struct

        constructor = kind.instance_method(:initialize)
        keywords = parameters(constructor, Documentation.of(constructor)).select { |own| own[:passing] == "keyword" }
        keywords.any? ? keywords : fields(documentation.attributes, documentation)
      end

      # At the commas that stand outside any brackets.
      def split(text)
        depth = 0
        text.gsub("=>", ",").chars.slice_when do |character, _|
          depth += character.count("<{(") - character.count(">})")
          depth.zero? && character == ","
        end.map { |piece| piece.join.delete_suffix(",").strip }
      end

      def parse(text, documentation)
        all = (split(text.to_s) - ["required"]).map { |one| parse_one(one, documentation) }.uniq
        all.size > 1 ? { union: all } : all.fetch(0, "any")
      end

      def parse_one(text, documentation)
        case text
        when /\AArray<(.*)>\z/ then { list: parse(Regexp.last_match(1), documentation) }
        when /\AHash[<{](.*)[>}]\z/ then { map: parse(split(Regexp.last_match(1)).drop(1).join(","), documentation) }
        else SIMPLE.fetch(text) { documentation.constant(text).then { |kind| model?(kind) ? named(kind.name, kind) : "any" } }
        end
      end

      def model?(kind)
        return false unless kind

        has_keywords = kind.instance_method(:initialize).parameters.any? { |passing, _| %i[key keyreq].include?(passing) }
        kind < Struct || has_keywords || kind.respond_to?(:attribute_map) || Documentation.of_class(kind).attributes.any?
      end
    end
  end
end
