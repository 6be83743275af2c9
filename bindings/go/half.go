// Package parity makes a Go SDK one half of an sdk-parity gate. It describes the SDK, opens a client, calls
// it and closes it, as the parity command says. Every rule is the command's.
package parity

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
)

// Version must be that of the command.
const Version = "0.1.0"

// Half is a client factory, and perhaps handlers.
type Half[Client any] struct {
	// Name is what reports, `known` and `$$by_half` call it. The default is "go".
	Name string
	// Client builds a fresh client for each operation. It may be a map of several.
	Client func(ctx context.Context, config Config) (Client, error)
	// Handlers make the calls for which a `call` by name does not serve.
	Handlers map[string]Handler[Client]
	// Result changes what a `call` by name has returned, before it is made plain.
	Result func(value any) any
	// Error turns what the SDK returned into what `expect.error` sees. The default is its message.
	Error func(err error) any
	// Close gets the client after the operation.
	Close func(client Client) error
	// Unsupported lists the capabilities that the SDK lacks, each with its reason.
	Unsupported map[string]string
	// Supports lists those that it claims.
	Supports []string
}

// Config is an operation's `config`. Its numbers are json.Number.
type Config map[string]any

// String gives the text under a key, and panics if there is none.
func (config Config) String(key string) string {
	text, isText := config[key].(string)
	if !isText {
		panic(fmt.Sprintf("`config` has no string `%s`", key))
	}
	return text
}

// Handler makes one call. Its context ends when the step is cancelled.
type Handler[Client any] func(ctx context.Context, client Client, input json.RawMessage) (any, error)

// Handle makes a Handler of a function that takes its input as encoding/json reads it. A key that the
// input's type lacks is a crash.
func Handle[Client, Input, Output any](call func(context.Context, Client, Input) (Output, error)) Handler[Client] {
	return func(ctx context.Context, client Client, raw json.RawMessage) (any, error) {
		var input Input
		decoder := newDecoder(raw)
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&input); err != nil {
			panic(fmt.Sprintf("the input does not fit the handler: %v", err))
		}
		return call(ctx, client, input)
	}
}

// File is what a `$$file` in a handler's input is read into.
type File struct {
	Name        string `json:"name"`
	ContentType string `json:"content_type"`
	Content     []byte `json:"base64"`
}

func newDecoder(raw []byte) *json.Decoder {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	return decoder
}

// decode reads what the command wrote, which is valid.
func decode[T any](raw []byte) (value T) {
	if err := newDecoder(raw).Decode(&value); err != nil {
		panic(err)
	}
	return value
}

type object = map[string]any
