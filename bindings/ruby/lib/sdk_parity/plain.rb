# frozen_string_literal: true

module SdkParity
  # Makes a result plain, by the table in docs/ruby.md. Times, sets and values with no JSON form are only
  # marked here, and get their plain form from the command.
  class Plain
    # Leaves room under the command's limit for the message around the value.
    NESTING = 250
    STREAM_ITEMS = 1_000_000

    # If the value is a stream, `items` holds what it has given so far, also when it raises.
    def initialize(items = [], reads_files: true)
      @items = items
      @reads_files = reads_files
      @around = {}.compare_by_identity
      @depth = 0
      @cycles = 0
    end

    def write(value)
      case value
      when nil, true, false, Integer then value
      when Float then value.finite? ? value : not_json(value.to_s)
      when String then text(value)
      when Symbol then text(value.name)
      when Time then { "\0date" => value.getutc.strftime("%Y-%m-%dT%H:%M:%S.%NZ") }
      else of_library(value) || nested(value)
      end
    end

    private

    def not_json(what) = { "\0not_json" => what }

    def bytes(content) = { "base64" => [content].pack("m0") }

    # HTTP clients give text as a binary string.
    def text(value)
      utf8 = value.encoding == Encoding::BINARY ? value.dup.force_encoding("UTF-8") : value.encode("UTF-8")
      utf8.valid_encoding? ? utf8 : bytes(value)
    end

    def a?(value, name) = Object.const_defined?(name) && Object.const_get(name) === value

    def of_library(value)
      if a?(value, "DateTime") then write(value.to_time)
      elsif a?(value, "Date") then value.iso8601
      elsif a?(value, "URI::Generic") || a?(value, "Pathname") then value.to_s
      elsif a?(value, "BigDecimal") then value.finite? ? Exact.new(value.to_s("F")) : not_json(value.to_s)
      elsif a?(value, "StringIO") || IO === value then bytes(@reads_files ? value.read : "")
      end
    end

    Exact = Struct.new(:digits) do
      def to_json(*) = digits
    end

    # What leads into a cycle is walked once, since the paths through it can be countless.
    def nested(value)
      return not_json("a value nested deeper than #{NESTING} levels") if @depth >= NESTING
      return not_json("a cycle").tap { @cycles += 1 } if @around[value]

      cycles = @cycles
      @around[value] = true
      @depth += 1
      container(value).tap do
        @depth -= 1
        @around[value] = @cycles > cycles
      end
    end

    def container(value)
      if a?(value, "Delegator") then write(value.__getobj__)
      elsif value.is_a?(Array) then value.map { |item| write(item) }
      elsif a?(value, "Set") then { "\0set" => value.map { |item| write(item) } }
      elsif value.is_a?(Struct) then object(value.each_pair.reject { |_, item| item.nil? })
      elsif value.respond_to?(:to_hash) then object(value.to_hash.to_a)
      elsif value.is_a?(Enumerable) then stream(value, @depth == 1 ? @items : [])
      elsif value.respond_to?(:to_h) then object(value.to_h.to_a)
      else instance(value)
      end
    end

    def object(pairs)
      are_text = pairs.all? { |key, _| [String, Symbol, Integer].any? { |kind| key.is_a?(kind) } }
      members = pairs.to_h { |key, item| [text(key.to_s), write(item)] }
      are_distinct = are_text && members.size == pairs.size && members.keys.all?(String)
      are_distinct ? members : not_json("a hash whose keys are not distinct strings")
    end

    def stream(value, items)
      value.each do |*item|
        return not_json("a stream of more than #{STREAM_ITEMS} items") if items.size >= STREAM_ITEMS

        items << write(item.size == 1 ? item.first : item)
      end
      items
    end

    # An instance that shows nothing keeps its state elsewhere, and `{}` would hide it.
    def instance(value)
      names = value.instance_variables.map { |name| name[1..] }.select { |name| value.respond_to?(name) }
      pairs = names.map { |name| [name, value.instance_variable_get("@#{name}")] }
      pairs << ["message", value.message] if value.is_a?(Exception) && !names.include?("message")
      pairs.empty? ? not_json("an instance of #{value.class}") : object(pairs)
    end
  end
end
