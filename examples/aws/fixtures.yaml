version: 2
config:
  base_url: https://s3.test
  sqs_url: https://sqs.test
  region: eu-west-1
  access_key_id: AKIDFAKEFAKEFAKE
  secret_access_key: fake/secret+access/key
hosts: ["*.s3.test"]
capabilities: { sqs: The SDK has a client for SQS. }
ignore_headers: [user-agent, x-amz-user-agent, amz-sdk-invocation-id, amz-sdk-request, accept-encoding]
ignore_query: [x-id]
accept_survivors:
  /requests/*/query/x-id: some SDKs name the operation there, and the service does not read it
header_sets:
  checksum:
    x-amz-sdk-checksum-algorithm: CRC32
    x-amz-checksum-crc32: { $$checksum: crc32 }
  asks_for_checksum: { x-amz-checksum-mode: ENABLED }
  xml: { content-type: application/xml }

x-signature: &s3
  aws_v4:
    access_key_id: &id { $$template: "{access_key_id}" }
    secret: &secret { $$template: "{secret_access_key}" }
    region: &region { $$template: "{region}" }
    service: s3

operations:
  - name: put_object
    call: s3.putObject
    input:
      Bucket: pets
      Key: "a b+c/é?#%.txt"
      Body: { $$bytes: aGVsbG8= }
      ContentType: text/plain
      Metadata: { owner: Ada  L }
    exchanges:
      - wire:
          method: PUT
          host: pets.s3.test
          segments: [a b+c, "é?#%.txt"]
          headers: [checksum, { content-type: text/plain, x-amz-meta-owner: Ada  L }]
          body_text: hello
          signature: *s3
        reply: { headers: { etag: '"5d41"' } }
    expect: { result: { ETag: '"5d41"' } }
    known:
      python:
        reason: sends even a small body as aws-chunked, with its checksum in a trailer, and asks first
        at:
          - /requests/0/headers/content-encoding
          - /requests/0/headers/expect
          - /requests/0/headers/trailer.x-amz-checksum-crc32
          - /requests/0/headers/x-amz-checksum-crc32
          - /requests/0/headers/x-amz-decoded-content-length
          - /requests/0/headers/x-amz-trailer
      go:
        reason: &no_checksum is older than checksums by default
        at:
          - /requests/0/headers/x-amz-checksum-crc32
          - /requests/0/headers/x-amz-sdk-checksum-algorithm
      ruby:
        reason: &md5 is older than checksums by default, sends an MD5, and asks first
        at:
          - /requests/0/headers/content-md5
          - /requests/0/headers/expect
          - /requests/0/headers/x-amz-checksum-crc32
          - /requests/0/headers/x-amz-sdk-checksum-algorithm

  - name: get_object
    call: s3.getObject
    input: { Bucket: pets, Key: "a//b/../(c)!*'~=&.txt" }
    exchanges:
      - wire:
          method: GET
          host: pets.s3.test
          segments: [a, "", b, "..", "(c)!*'~=&.txt"]
          headers: asks_for_checksum
          signature: *s3
        reply: { headers: { content-type: text/plain, x-amz-meta-owner: Ada }, body_text: hello }
    expect:
      result: { Body: { base64: aGVsbG8= }, ContentLength: 5, ContentType: text/plain, Metadata: { owner: Ada } }
    known:
      go: &unasked { reason: *no_checksum, at: [/requests/0/headers/x-amz-checksum-mode] }
      ruby: *unasked

  - name: list_keys
    input: { Bucket: pets, Prefix: a b/ }
    exchanges:
      - wire:
          method: GET
          host: pets.s3.test
          path: /
          query: { list-type: "2", prefix: a b/ }
          signature: *s3
        reply:
          body_text: |
            <ListBucketResult>
              <IsTruncated>true</IsTruncated>
              <Contents><Key>a b/1</Key></Contents>
              <NextContinuationToken>t+1/=</NextContinuationToken>
            </ListBucketResult>
      - wire:
          method: GET
          host: pets.s3.test
          path: /
          query: { list-type: "2", prefix: a b/, continuation-token: t+1/= }
          signature: *s3
        reply:
          body_text: |
            <ListBucketResult>
              <Contents><Key>a b/2</Key></Contents>
              <Contents><Key>a b/&amp;3</Key></Contents>
            </ListBucketResult>
    expect: { result: [a b/1, a b/2, a b/&3] }
    accept_survivors:
      /response/0/ListBucketResult/IsTruncated: the TypeScript pager goes by the token alone
    known:
      python:
        reason: asks for percent-encoded keys, unasked
        at: [/requests/0/query/encoding-type, /requests/1/query/encoding-type]

  - name: delete_objects
    call: s3.deleteObjects
    input:
      Bucket: pets
      Delete:
        Objects: [{ Key: a&<b> }, { Key: "line\r\nbreak", VersionId: "7" }]
        Quiet: false
    exchanges:
      - wire:
          method: POST
          host: pets.s3.test
          path: /
          query: { delete: "" }
          headers: [checksum, xml]
          xml: |
            <Delete xmlns="http://s3.amazonaws.com/doc/2006-03-01/">
              <Object><Key><![CDATA[a&<b>]]></Key></Object>
              <Object><Key>line&#13;&#10;break</Key><VersionId>7</VersionId></Object>
              <Quiet>false</Quiet>
            </Delete>
          signature: *s3
        reply:
          body_text: |
            <DeleteResult>
              <Deleted><Key>a&amp;&lt;b&gt;</Key></Deleted>
              <Error><Key>line&#13;&#10;break</Key><Code>AccessDenied</Code></Error>
            </DeleteResult>
    expect:
      result:
        Deleted: [{ Key: a&<b> }]
        Errors: [{ Key: "line\r\nbreak", Code: AccessDenied }]
    known:
      python: { reason: does not label its XML, at: [/requests/0/headers/content-type] }
      go:
        reason: sends an MD5 in place of the checksum, and cannot tell `false` from unset
        at:
          - /requests/0/body/Delete/Quiet
          - /requests/0/headers/content-md5
          - /requests/0/headers/x-amz-checksum-crc32
          - /requests/0/headers/x-amz-sdk-checksum-algorithm
      ruby:
        reason: *md5
        at:
          - /requests/0/headers/content-md5
          - /requests/0/headers/content-type
          - /requests/0/headers/expect
          - /requests/0/headers/x-amz-checksum-crc32
          - /requests/0/headers/x-amz-sdk-checksum-algorithm

  - name: multipart_upload
    steps:
      - call: s3.createMultipartUpload
        input: { Bucket: pets, Key: big }
        exchanges:
          - wire: { method: POST, host: pets.s3.test, path: /big, query: { uploads: "" }, signature: *s3 }
            reply:
              body_text: <InitiateMultipartUploadResult><UploadId>u+1/=</UploadId></InitiateMultipartUploadResult>
        expect: { result: { UploadId: u+1/= } }
      - call: s3.uploadPart
        input: { Bucket: pets, Key: big, UploadId: u+1/=, PartNumber: 1, Body: { $$bytes: aGVsbG8= } }
        exchanges:
          - wire:
              method: PUT
              host: pets.s3.test
              path: /big
              query: { partNumber: "1", uploadId: u+1/= }
              headers: [checksum, { content-type: application/octet-stream }]
              body_text: hello
              signature: *s3
            reply: { headers: { etag: '"p1"' } }
        expect: { result: { ETag: '"p1"' } }
      - call: s3.completeMultipartUpload
        input:
          Bucket: pets
          Key: big
          UploadId: u+1/=
          MultipartUpload: { Parts: [{ PartNumber: 1, ETag: '"p1"' }] }
        exchanges:
          - wire:
              method: POST
              host: pets.s3.test
              path: /big
              query: { uploadId: u+1/= }
              headers: xml
              xml: |
                <CompleteMultipartUpload xmlns="http://s3.amazonaws.com/doc/2006-03-01/">
                  <Part><ETag>"p1"</ETag><PartNumber>1</PartNumber></Part>
                </CompleteMultipartUpload>
              signature: *s3
            reply:
              body_text: <CompleteMultipartUploadResult><ETag>"e-1"</ETag></CompleteMultipartUploadResult>
        expect: { result: { ETag: '"e-1"' } }
    known:
      python:
        reason: as in put_object and delete_objects; and its elements follow the caller's order of keys
        at:
          - /requests/1/headers/content-encoding
          - /requests/1/headers/content-type
          - /requests/1/headers/expect
          - /requests/1/headers/trailer.x-amz-checksum-crc32
          - /requests/1/headers/x-amz-checksum-crc32
          - /requests/1/headers/x-amz-decoded-content-length
          - /requests/1/headers/x-amz-trailer
          - /requests/2/headers/content-type
          - "/requests/2/body/CompleteMultipartUpload/Part/#order"
      go:
        reason: *no_checksum
        at:
          - /requests/1/headers/x-amz-checksum-crc32
          - /requests/1/headers/x-amz-sdk-checksum-algorithm
      ruby:
        reason: *md5
        at:
          - /requests/1/headers/content-md5
          - /requests/1/headers/content-type
          - /requests/1/headers/expect
          - /requests/1/headers/x-amz-checksum-crc32
          - /requests/1/headers/x-amz-sdk-checksum-algorithm
          - /requests/2/headers/content-type
          - /requests/2/headers/expect

  - name: get_by_presigned_url
    input: { Bucket: pets, Key: a b+c, ExpiresIn: 60 }
    exchanges:
      - wire:
          method: GET
          host: pets.s3.test
          segments: [a b+c]
          query: { X-Amz-Expires: "60" }
          signature: *s3
        reply: { body_text: hello }
    expect: { result: hello }
    known:
      typescript: { reason: adds a parameter to the URL, at: [/requests/0/query/x-amz-checksum-mode] }

  - name: throttled
    call: s3.deleteObject
    input: { Bucket: pets, Key: a }
    exchanges:
      - wire: &delete { method: DELETE, host: pets.s3.test, path: /a, signature: *s3 }
        times: [2, 2]
        reply: &slow_down
          status: 503
          body_text: <Error><Code>SlowDown</Code><Message>Reduce your request rate.</Message></Error>
      - wire: *delete
        reply: { status: 204, headers: { x-amz-version-id: "7" } }
    expect: { result: { VersionId: "7" } }

  - name: throttled_for_good
    call: s3.deleteObject
    input: { Bucket: pets, Key: a }
    exchanges:
      - { wire: *delete, times: [3, 3], reply: *slow_down }
    expect: { error: { code: SlowDown, message: Reduce your request rate., status: 503 } }
    known:
      ruby: { reason: tries four times, at: [/requests, /error] }

  - name: no_such_key
    call: s3.getObject
    input: { Bucket: pets, Key: a }
    exchanges:
      - wire: { method: GET, host: pets.s3.test, path: /a, headers: asks_for_checksum, signature: *s3 }
        reply:
          status: 404
          body_text: <Error><Code>NoSuchKey</Code><Message>The key does not exist.</Message></Error>
    expect: { error: { code: NoSuchKey, message: The key does not exist., status: 404 } }
    known:
      go:
        reason: does not ask for a checksum, and loses the error's message
        at:
          - /requests/0/headers/x-amz-checksum-mode
          - /error/message
      ruby: *unasked

  - name: send_message_batch
    call: sqs.sendMessageBatch
    requires: [sqs]
    input: &batch
      QueueUrl: https://sqs.test/123456789012/jobs
      Entries: [{ Id: a, MessageBody: hello, DelaySeconds: 0 }, { Id: b, MessageBody: é }]
    response:
      Successful: [{ Id: a, MessageId: m1, MD5OfMessageBody: 5d41402abc4b2a76b9719d911017c592 }]
      Failed: [{ Id: b, SenderFault: true, Code: InvalidMessageContents }]
    expect:
      wire:
        method: POST
        base: sqs
        path: /
        headers:
          content-type: application/x-amz-json-1.0
          x-amz-target: AmazonSQS.SendMessageBatch
          x-amzn-query-mode: "true"
        body: *batch
        signature:
          aws_v4: { access_key_id: *id, secret: *secret, region: *region, service: sqs }
      result_from: response
    known:
      go:
        reason: is older than the JSON protocol of SQS, and sends a form
        at:
          - /requests/0/headers/content-type
          - /requests/0/headers/x-amz-target
          - /requests/0/headers/x-amzn-query-mode
          - /requests/0/body
          - /result
