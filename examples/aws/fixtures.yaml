version: 2
config:
  base_url: https://s3.test
  sqs_url: https://sqs.test
  region: eu-west-1
  access_key_id: AKIDFAKEFAKEFAKE
  secret_access_key: fake/secret+access/key
hosts: ["*.s3.test"]
clock: "2030-01-01T00:00:00Z"
ignore_headers: [user-agent, x-amz-user-agent, amz-sdk-invocation-id, amz-sdk-request]
ignore_query: [x-id]
operations:
  - name: put_object
    call: s3.putObject
    input: { Bucket: pets, Key: "a b+c/é?#%.txt", Body: { $$bytes: aGVsbG8= }, ContentType: text/plain, Metadata: { owner: "Ada  L" } }
    exchanges:
      - reply: { headers: { etag: '"5d41"' } }
  - name: get_object
    call: s3.getObject
    input: { Bucket: pets, Key: "a//b/../(c)!*'~=&.txt" }
    exchanges:
      - reply: { headers: { content-type: text/plain }, body_text: hello }
  - name: list_keys
    input: { Bucket: pets, Prefix: "a b/" }
    exchanges:
      - reply: { body_text: "<ListBucketResult><IsTruncated>true</IsTruncated><Contents><Key>a b/1</Key></Contents><NextContinuationToken>t+1/=</NextContinuationToken></ListBucketResult>" }
      - reply: { body_text: "<ListBucketResult><Contents><Key>a b/2</Key></Contents><Contents><Key>a b/&amp;3</Key></Contents></ListBucketResult>" }
  - name: delete_objects
    call: s3.deleteObjects
    input: { Bucket: pets, Delete: { Objects: [{ Key: "a&<b>" }, { Key: "line\r\nbreak", VersionId: "7" }], Quiet: false } }
    exchanges:
      - reply: { body_text: "<DeleteResult><Deleted><Key>a&amp;&lt;b&gt;</Key></Deleted><Error><Key>line&#13;\nbreak</Key><Code>AccessDenied</Code></Error></DeleteResult>" }
  - name: multipart_upload
    steps:
      - call: s3.createMultipartUpload
        input: { Bucket: pets, Key: big }
        exchanges:
          - reply: { body_text: "<InitiateMultipartUploadResult><UploadId>u+1/=</UploadId></InitiateMultipartUploadResult>" }
      - call: s3.uploadPart
        input: { Bucket: pets, Key: big, UploadId: "u+1/=", PartNumber: 1, Body: { $$bytes: aGVsbG8= } }
        exchanges:
          - reply: { headers: { etag: '"p1"' } }
      - call: s3.completeMultipartUpload
        input: { Bucket: pets, Key: big, UploadId: "u+1/=", MultipartUpload: { Parts: [{ PartNumber: 1, ETag: '"p1"' }] } }
        exchanges:
          - reply: { body_text: "<CompleteMultipartUploadResult><ETag>&quot;e-1&quot;</ETag></CompleteMultipartUploadResult>" }
  - name: get_by_presigned_url
    input: { Bucket: pets, Key: "a b+c", ExpiresIn: 60 }
    exchanges:
      - reply: { body_text: hello }
  - name: throttled
    call: s3.deleteObject
    input: { Bucket: pets, Key: a }
    exchanges:
      - times: [2, 2]
        reply: { status: 503, body_text: "<Error><Code>SlowDown</Code></Error>" }
      - reply: { status: 204, headers: { x-amz-version-id: "7" } }
  - name: gives_up
    call: s3.deleteObject
    input: { Bucket: pets, Key: a }
    exchanges:
      - times: [3, 5]
        reply: { status: 503, body_text: "<Error><Code>SlowDown</Code><Message>Slow.</Message></Error>" }
  - name: no_such_key
    call: s3.getObject
    input: { Bucket: pets, Key: a }
    exchanges:
      - reply: { status: 404, body_text: "<Error><Code>NoSuchKey</Code><Message>No such key.</Message></Error>" }
  - name: send_message_batch
    call: sqs.sendMessageBatch
    input: { QueueUrl: "https://sqs.test/123/jobs", Entries: [{ Id: a, MessageBody: hello, DelaySeconds: 0 }, { Id: b, MessageBody: é }] }
    response: { Successful: [{ Id: a, MessageId: m1, MD5OfMessageBody: 5d41402abc4b2a76b9719d911017c592 }], Failed: [{ Id: b, SenderFault: true, Code: InvalidMessageContents }] }
