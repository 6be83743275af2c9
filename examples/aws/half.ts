import { GetObjectCommand, paginateListObjectsV2, S3Client } from "@aws-sdk/client-s3";
import { SQSClient } from "@aws-sdk/client-sqs";
import { getSignedUrl } from "@aws-sdk/s3-request-presigner";
import { defineHalf } from "sdk-parity";

/** Each SDK adds its own account of the HTTP exchange to a result. */
function withoutMetadata<Client extends S3Client | SQSClient>(client: Client): Client {
  (client as S3Client).middlewareStack.add((next) => async (args) => {
    const result = await next(args);
    Reflect.deleteProperty(result.output, "$metadata");
    return result;
  });
  return client;
}

export default defineHalf({
  client: (config) => {
    const credentials = { accessKeyId: config.access_key_id, secretAccessKey: config.secret_access_key };
    const options = { region: config.region, credentials };
    return {
      s3: withoutMetadata(new S3Client({ ...options, endpoint: config.base_url })),
      sqs: withoutMetadata(new SQSClient({ ...options, endpoint: config.sqs_url })),
    };
  },
  error: (error) => ({ code: error.name, message: error.message, status: error.$metadata?.httpStatusCode }),
  handlers: {
    async *list_keys({ s3 }, input) {
      for await (const page of paginateListObjectsV2({ client: s3 }, input)) {
        yield* (page.Contents ?? []).map((object) => object.Key);
      }
    },
    async get_by_presigned_url({ s3 }, { ExpiresIn, ...input }) {
      const url = await getSignedUrl(s3, new GetObjectCommand(input), { expiresIn: ExpiresIn });
      return (await fetch(url)).text();
    },
  },
});
