# frozen_string_literal: true

require "socket"
require "uri"

module SdkParity
  # Refuses, and reports, a connection that would pass the proxy by.
  module Guard
    def self.install(connection)
      proxy = URI(ENV.fetch("http_proxy", "")).then { |own| [own.host, own.port] }
      # With rewritten URLs there is no proxy.
      return unless proxy.first == "127.0.0.1"

      @check = lambda do |host, port|
        next if [host.to_s, port.to_i] == proxy || (host.to_s == proxy.first && port.nil?)

        why = "a connection to #{[host, port].compact.join(':')} was refused: the client ignores the proxy variables"
        connection.say(:ask, { escape: why })
        raise SocketError, why
      end
      TCPSocket.prepend(Opening)
      Socket.prepend(Connecting)
      [Addrinfo, Socket].each { |own| own.singleton_class.prepend(Resolving) }
      Socket.singleton_class.prepend(Dialling)
      IPSocket.singleton_class.prepend(Naming)
    end

    def self.check(host, port) = @check.call(host, port)

    module Opening
      def initialize(host, port, *, **)
        Guard.check(host, port)
        super
      end
    end

    module Dialling
      def tcp(host, port, *, **)
        Guard.check(host, port)
        super
      end
    end

    module Connecting
      %i[connect connect_nonblock].each do |name|
        define_method(name) do |address, **options|
          target = address.is_a?(Addrinfo) ? address : Addrinfo.new(address)
          target.ip? ? Guard.check(*target.ip_unpack) : Guard.check(target.inspect_sockaddr, nil)
          super(address, **options)
        end
      end
    end

    module Resolving
      def getaddrinfo(host, *, **)
        Guard.check(host, nil) if host
        super
      end
    end

    # Net::HTTP looks each host up, only to leave the proxy out for a loopback address.
    module Naming
      def getaddress(host) = raise(SocketError, "sdk-parity looks no name up: #{host}")
    end
  end
end
