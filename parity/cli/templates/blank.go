package main

import (
	"context"

	parity "github.com/sdk-parity/sdk-parity/bindings/go"
)

// Client is the type of your SDK's client.
type Client = parity.Config

var half = parity.Half[Client]{
	// Make your SDK's client here, from `config.String("base_url")` and `config.String("api_key")`.
	Client: func(ctx context.Context, config parity.Config) (Client, error) { return config, nil },
}

func main() { half.Main() }
