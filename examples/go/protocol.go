// The half protocol, for any Go SDK. It knows nothing of the API under test.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
)

type Object = map[string]any

// Half is a client factory, and one handler for each operation.
type Half[Client any] struct {
	Name     string
	Client   func(config Object) Client
	Handlers map[string]func(client Client, input json.RawMessage) (any, error)
	// Error turns what the SDK returned into JSON, for `expect.error`.
	Error func(err error) any
}

type job struct {
	ID      uint64
	Handler string
	Config  Object
	Input   json.RawMessage
}

// Typed makes a handler of a function that takes its input as a struct.
func Typed[Client, Input any](handler func(Client, Input) (any, error)) func(Client, json.RawMessage) (any, error) {
	return func(client Client, raw json.RawMessage) (any, error) {
		var input Input
		decoder := json.NewDecoder(bytes.NewReader(raw))
		decoder.UseNumber()
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&input); err != nil {
			panic(err) // The half's fault, so it must not pass for an error of the SDK.
		}
		return handler(client, input)
	}
}

// Serve answers the command until it closes stdin.
func (half Half[Client]) Serve() error {
	orders, answers := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr // Whatever the SDK prints stays out of the protocol.
	names := []string{}
	for name := range half.Handlers {
		names = append(names, name)
	}
	message := Object{"hello": Object{"protocol": 1, "half": Object{"name": half.Name, "handlers": names}}}
	for {
		if err := answers.Encode(message); err != nil {
			return err
		}
		var order struct{ Run job }
		if err := orders.Decode(&order); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		message = Object{"done": half.run(order.Run)}
	}
}

func (half Half[Client]) run(job job) (done Object) {
	defer func() {
		if fault := recover(); fault != nil {
			done = Object{"id": job.ID, "crash": Object{"message": fmt.Sprint(fault), "stack": string(debug.Stack())}}
		}
	}()
	key := "result"
	value, failure := half.Handlers[job.Handler](half.Client(job.Config), job.Input)
	if failure != nil {
		key, value = "error", half.Error(failure)
	}
	plain, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return Object{"id": job.ID, key: json.RawMessage(plain)}
}
