package parity

import (
	"context"
	"errors"
)

// Context is what a client factory or a handler can learn of its operation.
type Context struct {
	// Operation is its name.
	Operation string
	Config    Config
	// State lasts for the whole operation, across new clients.
	State map[string]any

	command *connection
}

type contextKey struct{}

// From gives the Context in what a client factory or a handler was passed.
func From(ctx context.Context) *Context {
	return ctx.Value(contextKey{}).(*Context)
}

// NextID gives prefix_1, prefix_2 and so on, the same in every language.
func (own *Context) NextID(prefix string) string {
	return decode[string](own.command.ask("next_id", prefix))
}

// Boundary marks a place at which a step may ask to be cancelled.
func (own *Context) Boundary(name string) {
	own.command.ask("reach", name)
}

// Fake gives the callback that the fixture scripts under this name.
func (own *Context) Fake(name string) func(args ...any) (any, error) {
	return func(args ...any) (any, error) {
		given, err := plain(append([]any{}, args...), nil)
		if err != nil {
			return nil, err
		}
		turn := decode[struct {
			Input  any
			Throws *string
		}](own.command.ask("call_fake", []any{name, given}))
		if turn.Throws != nil {
			return nil, errors.New(*turn.Throws)
		}
		return turn.Input, nil
	}
}
