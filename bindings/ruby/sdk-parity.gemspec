require_relative "lib/sdk_parity/version"

Gem::Specification.new do |spec|
  spec.name = "sdk-parity"
  spec.version = SdkParity::VERSION
  spec.summary = "Makes a Ruby SDK one half of an sdk-parity gate"
  spec.authors = ["The sdk-parity maintainers"]
  spec.homepage = "https://github.com/sdk-parity/sdk-parity"
  spec.license = "MIT"
  spec.required_ruby_version = ">= 3.1"
  spec.files = Dir.glob("{lib,sig}/**/*.{rb,rbs}", base: __dir__)
end
