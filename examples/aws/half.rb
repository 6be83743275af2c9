require "aws-sdk-s3"
require "net/http"
require "sdk_parity"

# The SDK's structs have Ruby's names, and the fixtures have the API's.
def with_api_names(value)
  case value
  when Struct then value.each_pair.to_h { |name, own| [api_name(name), with_api_names(own)] }.compact
  when Array then value.map { |own| with_api_names(own) }
  else value
  end
end

def api_name(name) = name == :etag ? "ETag" : name.to_s.split("_").map(&:capitalize).join

def connect(config)
  credentials = Aws::Credentials.new(config["access_key_id"], config["secret_access_key"])
  { s3: Aws::S3::Client.new(endpoint: config["base_url"], region: config["region"], credentials:) }
end

def list_keys(clients, input)
  pages = clients[:s3].list_objects_v2(bucket: input["Bucket"], prefix: input["Prefix"])
  pages.flat_map { |page| page.contents.map(&:key) }
end

def get_by_presigned_url(clients, input)
  object = { bucket: input["Bucket"], key: input["Key"], expires_in: input["ExpiresIn"] }
  Net::HTTP.get(URI(Aws::S3::Presigner.new(client: clients[:s3]).presigned_url(:get_object, object)))
end

SdkParity.half(
  client: method(:connect),
  handlers: { list_keys: method(:list_keys), get_by_presigned_url: method(:get_by_presigned_url) },
  result: ->(response) { with_api_names(response.data) },
  error: ->(error) { { code: error.code, message: error.message, status: error.context.http_response.status_code } },
  unsupported: { sqs: "this half has the S3 gem alone" }
)
