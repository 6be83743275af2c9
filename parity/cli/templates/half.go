package main

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"

	parity "github.com/sdk-parity/sdk-parity/bindings/go"
)

// Client stands in for your SDK. Import the real one, and delete this.
type Client struct{ BaseURL, APIKey string }

type StatusError struct{ Status int }

func (err StatusError) Error() string { return http.StatusText(err.Status) }

func (client Client) GetItem(ctx context.Context, id string) (any, error) {
	return client.get(ctx, "/items/"+url.PathEscape(id))
}

func (client Client) ListItems(ctx context.Context, inStock bool) (any, error) {
	return client.get(ctx, "/items?in_stock="+strconv.FormatBool(inStock))
}

func (client Client) get(ctx context.Context, path string) (body json.RawMessage, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, client.BaseURL+path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+client.APIKey)
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	if reply.StatusCode >= 400 {
		return nil, StatusError{reply.StatusCode}
	}
	err = json.NewDecoder(reply.Body).Decode(&body)
	return body, err
}

var half = parity.Half[Client]{
	Client: func(ctx context.Context, config parity.Config) (Client, error) {
		return Client{BaseURL: config.String("base_url"), APIKey: config.String("api_key")}, nil
	},
	Error: func(err error) any {
		var refusal StatusError
		errors.As(err, &refusal)
		return map[string]any{"status": refusal.Status}
	},
}

func main() { half.Main() }
