# frozen_string_literal: true

module SdkParity
  # The YARD comment above a method or a class, which is where a Ruby SDK states its types.
  class Documentation
    TYPES = /\[(?<types>(?:[^\[\]]|\[\])+)\]/

    def self.lines(file)
      (@lines ||= {})[file] ||= ::File.file?(file.to_s) ? ::File.read(file, encoding: "UTF-8").scrub.lines : []
    end

    # Its first lines.
    def self.source_of(method)
      file, line = method.source_location
      lines(file)[line.to_i - 1, 2].to_a.join
    end

    def self.of(method) = new(method.source_location, method.respond_to?(:owner) ? method.owner : Object)

    # Ruby gives the line on which a superclass ends, and the comment stands above its start.
    def self.of_class(kind)
      file, line = kind.name && Object.const_source_location(kind.name)
      start = lines(file).first(line.to_i).rindex { |own| own.match?(/\b#{kind.name[/\w+\z/]}\b/) }
      new([file, start.to_i + 1], kind)
    end

    # The module from which the names of its types are looked up.
    attr_reader :scope

    def initialize(location, scope)
      file, line = location
      above = self.class.lines(file).first([line.to_i - 1, 0].max).reverse_each.take_while { |own| own.match?(/\A\s*#/) }
      @text = above.reverse.map { |own| own.sub(/\A\s*#+ ?/, "") }.join
      @scope = scope
    end

    def tag?(name) = @text.match?(/^@#{name}\b/)

    def parameter(name)
      @text[/^\s*@param\s+#{TYPES}\s+#{name}\b/, "types"] || @text[/^\s*@param\s+#{name}\s+#{TYPES}/, "types"]
    end

    # The keys of a hash parameter, each with its types.
    def options(name) = @text.scan(/^\s*@option\s+#{name}\s+#{TYPES}\s+:?(?<key>\w+)/).to_h(&:reverse)

    def attributes
      @text.scan(/^@!attribute\s+(?:\[\w+\]\s+)?(?<name>\w+)(?:(?!^@).)*?@return\s+#{TYPES}/m).to_h
    end

    def returned_class = constant(@text[/^@return\s+#{TYPES}/, "types"].to_s)

    def constant(name)
      return unless name.match?(/\A(::)?[A-Z]\w*(::[A-Z]\w*)*\z/)

      steps = scope.to_s[/[A-Z][\w:]*\w(?=>?\z)/].to_s.delete_prefix("Class:").split("::")
      paths = steps.size.downto(0).map { |depth| [*steps.first(depth), name.delete_prefix("::")].join("::") }
      found = paths.find { |path| Object.const_defined?(path) }
      Object.const_get(found).then { |own| own if own.is_a?(Class) } if found
    end
  end
end
