# frozen_string_literal: true

require "json"

module SdkParity
  # The pipes to the command. It keeps reading while a call runs.
  class Connection
    # Sets a message apart from whatever the SDK prints.
    MARK = "\x1e"

    # The thread in which a cancellation is raised, if a call that may get one is running.
    attr_accessor :cancellable

    def initialize
      @out = $stdout.dup.binmode
      @in = $stdin.dup.set_encoding("UTF-8")
      $stdin.reopen(IO::NULL)
      $stdout.reopen($stderr).sync = @out.sync = true
      @commands = Queue.new
      @answers = Queue.new
      @asking = Mutex.new
      Thread.new { listen }.abort_on_exception = true
    end

    # Nil when there are no more.
    def next_message = @commands.pop

    def say(kind, content) = @out.write("#{MARK}#{JSON.generate({ kind => content }, max_nesting: false)}\n")

    def ask(question, about)
      # A cancellation must not leave an answer unread.
      Thread.handle_interrupt(Cancelled => :never) do
        @asking.synchronize do
          say(:ask, { question => about })
          @answers.pop
        end
      end
    end

    private

    def listen
      @in.each_line do |line|
        message = JSON.parse(line, max_nesting: false)
        case message["command"]
        when "cancel" then cancellable&.raise(Cancelled, "the step was cancelled")
        when "answer" then @answers << message["value"]
        else @commands << message
        end
      end
      @commands.close
    end
  end
end
