package parity

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"reflect"
	"runtime/debug"
)

// lacking is what no Go half can do.
var lacking = map[string]string{
	"clock": "Go has no virtual clock",
	"crash": "a goroutine cannot be stopped from outside",
}

// Main answers the parity command, which must have started this program, until that has no more to ask.
func (half Half[Client]) Main() {
	if !isStartedByCommand() {
		fmt.Fprintln(os.Stderr, "This is a half of an sdk-parity gate: run it with `parity run`.")
		os.Exit(2)
	}
	command := connect()
	refuseLookups(command)
	command.say("hello", object{"protocol": 1, "takes_commands": Version, "urls": "proxy", "half": half.profile()})
	var current *operation[Client]
	for next := range command.commands {
		if job := next.Run; job != nil {
			own := &Context{Operation: job.Operation, Config: decode[Config](job.Config), State: object{}, command: command}
			current = &operation[Client]{half: half, context: own, exposes: job.Expose, exposed: [][2]string{}}
		} else {
			command.say("event", current.answer(next))
		}
	}
}

func isStartedByCommand() bool {
	return os.Getenv("PARITY_HALF") != ""
}

func (half Half[Client]) profile() object {
	handlers, unsupported := []string{}, map[string]string{}
	for name := range half.Handlers {
		handlers = append(handlers, name)
	}
	for _, table := range []map[string]string{lacking, half.Unsupported} {
		for name, reason := range table {
			unsupported[name] = reason
		}
	}
	return object{
		"name": half.name(), "handlers": handlers, "unsupported": unsupported, "calls_by_name": true,
		"supports": append([]string{}, half.Supports...), "describes_errors": half.Error != nil,
		"packages": modulesImportedBy(half.Client),
	}
}

func (half Half[Client]) name() string {
	if half.Name == "" {
		return "go"
	}
	return half.Name
}

// refuseLookups stops a client that passes the proxy by, since only such a one needs a host's address.
func refuseLookups(command *connection) {
	const why = "a DNS query was refused: the client ignores the proxy variables, so give its transport http.ProxyFromEnvironment"
	net.DefaultResolver.PreferGo = true
	net.DefaultResolver.Dial = func(context.Context, string, string) (net.Conn, error) {
		command.say("ask", object{"escape": why})
		return nil, errors.New(why)
	}
}

// operation carries out the commands of one operation.
type operation[Client any] struct {
	half    Half[Client]
	context *Context
	client  Client
	surface surface
	thrown  error
	exposes bool
	exposed [][2]string
}

func (own *operation[Client]) answer(next message) (event any) {
	items := []any{}
	threw := func(class string, message any, stack []byte) object {
		return object{"threw": object{
			"language": "go", "class": class, "message": fmt.Sprint(message), "stack": string(stack),
			"is_fatal": stack != nil, "items": items,
		}}
	}
	defer func() {
		if fault := recover(); fault != nil {
			event = threw("a panic", fault, debug.Stack())
		}
	}()
	event, err := own.carryOut(context.WithValue(next.ctx, contextKey{}, own.context), next, &items)
	if err != nil {
		own.thrown = err
		return threw(fmt.Sprintf("%T", err), err, nil)
	}
	return event
}

func (own *operation[Client]) carryOut(ctx context.Context, next message, items *[]any) (event any, err error) {
	returned := func(value any, err error) (any, error) {
		if err == nil {
			value, err = plain(value, items)
		}
		return object{"returned": value}, err
	}
	switch next.Command {
	case "open":
		own.client, err = own.half.Client(ctx, own.context.Config)
	case "call":
		return returned(own.half.Handlers[next.Handler](ctx, own.client, next.Input))
	case "invoke":
		value, err := own.surface.invoke(ctx, next.From, next.Member)
		if err == nil && own.half.Result != nil {
			value = own.half.Result(value)
		}
		return returned(value, err)
	case "describe_error":
		own.expose(next.At, own.thrown)
		if own.half.Error != nil {
			return returned(own.half.Error(own.thrown), nil)
		}
	case "close":
		if own.half.Close != nil {
			err = own.half.Close(own.client)
		}
	case "end":
		return own.end(), nil
	default:
		return own.surface.answer(ctx, next, own.client)
	}
	return "ready", err
}

// expose notes all that an error shows, to be searched for secrets.
func (own *operation[Client]) expose(at string, err error) {
	for depth := 0; own.exposes && err != nil && depth < 20; depth++ {
		own.exposed = append(own.exposed, [2]string{at + "/message", fmt.Sprintf("%v %+v", err, err)})
		if value := reflect.Indirect(reflect.ValueOf(err)); value.Kind() == reflect.Struct {
			for _, field := range fieldsOf(value.Type()) {
				if inner, missing := value.FieldByIndexErr(field.Index); missing == nil {
					own.exposed = append(own.exposed, [2]string{at + "/" + field.Name, fmt.Sprintf("%+v", inner)})
				}
			}
		}
		at, err = at+"/cause", errors.Unwrap(err)
	}
}

func (own *operation[Client]) end() [][2]string {
	// Go sends a request again if a connection that it has used before fails, so none is kept.
	http.DefaultClient.CloseIdleConnections()
	if own.exposes {
		os.Stderr.WriteString(mark + "end\n")
	}
	return own.exposed
}
