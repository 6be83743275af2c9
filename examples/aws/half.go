package main

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/smithy-go"
	parity "github.com/sdk-parity/sdk-parity/bindings/go"
)

type Clients struct {
	S3  *s3.Client
	SQS *sqs.Client
}

func connect(_ context.Context, config parity.Config) (Clients, error) {
	key := aws.Credentials{AccessKeyID: config.String("access_key_id"), SecretAccessKey: config.String("secret_access_key")}
	shared := aws.Config{
		Region:      config.String("region"),
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) { return key, nil }),
	}
	return Clients{
		S3:  s3.NewFromConfig(shared, s3.WithEndpointResolver(s3.EndpointResolverFromURL(config.String("base_url")))),
		SQS: sqs.NewFromConfig(shared, sqs.WithEndpointResolver(sqs.EndpointResolverFromURL(config.String("sqs_url")))),
	}, nil
}

func describeError(err error) any {
	var refusal smithy.APIError
	var reply interface{ HTTPStatusCode() int }
	if !errors.As(err, &refusal) || !errors.As(err, &reply) {
		return map[string]any{"message": err.Error()}
	}
	return map[string]any{"code": refusal.ErrorCode(), "message": refusal.ErrorMessage(), "status": reply.HTTPStatusCode()}
}

func listKeys(ctx context.Context, clients Clients, input s3.ListObjectsV2Input) (keys []string, err error) {
	for pages := s3.NewListObjectsV2Paginator(clients.S3, &input); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, object := range page.Contents {
			keys = append(keys, *object.Key)
		}
	}
	return keys, nil
}

type presignInput struct {
	s3.GetObjectInput
	ExpiresIn time.Duration
}

func getByPresignedURL(ctx context.Context, clients Clients, input presignInput) (string, error) {
	expiry := s3.WithPresignExpires(input.ExpiresIn * time.Second)
	signed, err := s3.NewPresignClient(clients.S3).PresignGetObject(ctx, &input.GetObjectInput, expiry)
	if err != nil {
		return "", err
	}
	reply, err := http.Get(signed.URL)
	if err != nil {
		return "", err
	}
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	return string(text), err
}

var half = parity.Half[Clients]{
	Client: connect,
	Error:  describeError,
	Handlers: map[string]parity.Handler[Clients]{
		"list_keys":            parity.Handle(listKeys),
		"get_by_presigned_url": parity.Handle(getByPresignedURL),
	},
}

func main() { half.Main() }
