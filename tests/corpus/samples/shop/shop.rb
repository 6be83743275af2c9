# An SDK with each kind of parameter and result. Its methods give back what they were given.

require "net/http"

module Shop
  # @!attribute [rw] item_id
  #   @return [Integer]
  # @!attribute [rw] due
  #   @return [Time]
  # @!attribute [rw] parts
  #   @return [Array<Order>]
  # @!attribute [rw] metadata
  #   @return [Hash{String => String}]
  class Order < Struct.new(
    :item_id, :count, :is_gift, :due, :parts, :metadata, :note
  )
  end

  class Orders
    # @param order [Order]
    def create(order) = order

    # @param [IO] content
    def upload(content:) = content

    # @option params [required, Integer] :page_number
    # @option params [Integer] :size
    def page(params = {}) = params.fetch_values(:page_number, :size)
  end

  class Shelf
    def initialize(name) = @name = name

    def find(label) = "#{@name}/#{label}"
  end

  class Client
    def orders
      @orders ||= Orders.new
    end

    # @return [Shelf]
    def shelf(name) = Shelf.new(name)

    def refuse = raise(ArgumentError, "refused")

    def not_a_number = { a: Float::NAN }

    def cycle = {}.tap { |value| value[:self] = value }

    def fetch(host, is_direct)
      Net::HTTP.start(host, 443, is_direct ? nil : :ENV, use_ssl: true) { |http| http.get("/") } && nil
    end
  end
end
