# frozen_string_literal: true

require "json"
require "open3"

# A suite under Minitest or RSpec. The `parity` command runs the half in a process of its own, and each
# operation's verdict becomes one test.
module SdkParity
  def self.minitest(test_class, fixtures, half)
    verdicts(fixtures, half).each_with_index do |(name, status, message), index|
      test_class.define_method("test_#{index}_#{name}") do
        skip(message) if status == "unsupported"
        warn(message) if status == "known"
        assert(%w[pass known].include?(status), message)
      end
    end
  end

  def self.rspec(group, fixtures, half)
    verdicts(fixtures, half).each do |name, status, message|
      group.it(name) do
        skip(message) if status == "unsupported"
        pending("known") if status == "known"
        expect(status).to eq("pass"), message
      end
    end
  end

  # The half finds the libraries that the test does.
  def self.verdicts(fixtures, half)
    environment = { "RUBYLIB" => $LOAD_PATH.join(::File::PATH_SEPARATOR) }
    printed, complaint, status = Open3.capture3(environment, "parity", "tests", fixtures.to_s, "--half", half.to_s)
    raise "parity: #{complaint}" unless status.success?

    JSON.parse(printed).map { |own| own.values_at("name", "status", "message") }
  end
  private_class_method :verdicts
end
