package main

import (
	"context"
	"errors"

	"github.com/hetznercloud/hcloud-go/hcloud"
	parity "github.com/sdk-parity/sdk-parity/bindings/go"
)

// withAPINames gives a key as the API writes it.
func withAPINames(value any) any {
	switch typed := value.(type) {
	case *hcloud.SSHKey:
		if typed != nil {
			return map[string]any{"id": typed.ID, "name": typed.Name, "labels": typed.Labels, "created": typed.Created}
		}
	case []*hcloud.SSHKey:
		keys := []any{}
		for _, key := range typed {
			keys = append(keys, withAPINames(key))
		}
		return keys
	}
	return value
}

var half = parity.Half[*hcloud.Client]{
	// No URL is given: the SDK keeps its own host.
	Client: func(_ context.Context, config parity.Config) (*hcloud.Client, error) {
		return hcloud.NewClient(hcloud.WithToken(config.String("token"))), nil
	},
	Result: withAPINames,
	Error: func(err error) any {
		var refusal hcloud.Error
		if errors.As(err, &refusal) {
			return map[string]any{"code": refusal.Code}
		}
		return map[string]any{"message": err.Error()}
	},
}

func main() { half.Main() }
