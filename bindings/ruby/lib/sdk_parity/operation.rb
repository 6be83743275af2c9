# frozen_string_literal: true

require_relative "surface"

module SdkParity
  # Carries out the commands of one operation. Their order, and what an exception means, are the command's.
  class Operation
    CAUSES = 20

    def initialize(half, file, job, connection)
      @half = half
      @file = file
      @exposes = job["expose"]
      @connection = connection
      @context = Context.new(job, connection)
      @surface = Surface.new
      @exposed = []
      srand(job["seed"]) if job["seed"]
    end

    def answer(command)
      items = []
      command["is_interruptible"] ? cancellable(command) { carry_out(command, items) } : carry_out(command, items)
    rescue Exception => e
      @raised = e
      { threw: observed(e).merge(items:) }
    end

    private

    # In a thread of its own, so that a cancellation which comes too late reaches no later step.
    def cancellable(command)
      Thread.handle_interrupt(Cancelled => :never) do
        call = Thread.new do
          Thread.current.report_on_exception = false
          @connection.cancellable = Thread.current
          Thread.current.raise(Cancelled, "the step was cancelled") if command["is_cancelled"]
          [Thread.handle_interrupt(Cancelled => :on_blocking) { yield }]
        end
        call.value.first
      end
    end

    def carry_out(command, items)
      case command["command"]
      when "open" then @client = with_context(@half.client, @context.config)
      when "call"
        @handler = @half.handlers.fetch(command["handler"])
        return returned(with_context(@handler, @client, Attachments.input_of(command)), items)
      when "invoke"
        @handler = nil
        value = @surface.invoke(command)
        return returned(@half.result ? @half.result.call(value) : value, items)
      when "locate" then return { located: sources }
      when "describe_error"
        expose(command["at"], @raised) if @exposes
        return returned(@half.error.call(@raised), []) if @half.error
      when "close" then @half.close&.call(@client)
      when "end" then return @exposed.tap { STDERR.write("#{Connection::MARK}end\n") if @exposes }
      else return @surface.answer(command, @client)
      end
      "ready"
    end

    def returned(value, items) = { returned: Plain.new(items).write(value) }

    def with_context(function, *arguments)
      takes_context = function.parameters.count { |kind, _| %i[req opt].include?(kind) } > arguments.size
      function.call(*arguments, *([@context] if takes_context))
    end

    def sources
      owners = [@client, @surface.called].compact.flat_map { |own| own.class.ancestors.filter_map(&:name) }
      files = owners.filter_map { |name| Object.const_source_location(name)&.first }
      { half: @file, handler: @handler&.source_location&.first, client: files.uniq }
    end

    def observed(error)
      places = (error.backtrace_locations || []).reject { |own| own.path.start_with?(__dir__, "-e", "<internal") }
      frames = places.each_with_index.map do |own, index|
        is_runtime = own.path.start_with?(RbConfig::CONFIG["rubylibdir"])
        { file: own.absolute_path || own.path, line: own.lineno, function: own.base_label, is_runtime:, is_wrapper: index.zero? }
      end
      message = utf8(error.message)
      is_fatal = [SystemExit, NoMemoryError, SystemStackError, SyntaxError].any? { |kind| error.is_a?(kind) }
      stack = utf8(["#{error.class}: #{message}", *places].join("\n  from "))
      { language: "ruby", class: error.class.name.to_s, message:, stack:, frames:, is_fatal: }
    end

    # Notes all that an exception shows, to be searched for secrets.
    def expose(at, error)
      CAUSES.times do
        @exposed << ["#{at}/message", utf8("#{error.message} #{error.inspect}")]
        error.instance_variables.each do |name|
          @exposed << ["#{at}/#{name[1..]}", utf8(error.instance_variable_get(name).inspect)]
        end
        at += "/cause"
        break unless (error = error.cause)
      end
    end

    def utf8(text) = text.to_s.dup.force_encoding("UTF-8").scrub
  end
end
