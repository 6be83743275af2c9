# frozen_string_literal: true

require "stringio"

module SdkParity
  # A `$$file` of the input.
  class File < StringIO
    attr_reader :name, :content_type
    alias original_filename name

    def initialize(written)
      super(written["base64"].unpack1("m"))
      @name, @content_type = written.values_at("name", "content_type")
    end
  end

  # Puts bytes and files in the places of an input that stand for them.
  module Attachments
    def self.input_of(message)
      message.fetch("attachments", []).each do |attachment|
        *way, last = attachment["at"].split("/", -1).drop(1).map { |step| step.gsub(/~[01]/, "~0" => "~", "~1" => "/") }
        holder = way.reduce(message) { |outer, step| outer[key(outer, step)] }
        written = holder[key(holder, last)]
        holder[key(holder, last)] = attachment["kind"] == "file" ? File.new(written) : written.unpack1("m")
      end
      message["input"]
    end

    def self.key(holder, step) = holder.is_a?(Array) ? Integer(step) : step
  end
end
