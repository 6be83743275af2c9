# frozen_string_literal: true

module SdkParity
  # It must be that of the command.
  VERSION = "0.1.0"
end
