module example.test/aws

go 1.19

require (
	github.com/aws/aws-sdk-go-v2 v1.17.1
	github.com/aws/aws-sdk-go-v2/service/s3 v1.29.1
	github.com/aws/aws-sdk-go-v2/service/sqs v1.19.12
	github.com/aws/smithy-go v1.13.4
	github.com/sdk-parity/sdk-parity/bindings/go v0.1.0
)

replace github.com/sdk-parity/sdk-parity/bindings/go => ../../bindings/go
