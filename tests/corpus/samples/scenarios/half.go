// Calls for the scenarios, fakes and secrets that every binding is held to.
package main

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"time"

	parity "github.com/sdk-parity/sdk-parity/bindings/go"
)

type Client struct {
	url    string
	number int
	state  map[string]any
}

type fieldError struct {
	Request map[string]string
	cause   error
}

func (fieldError) Error() string     { return "no" }
func (own fieldError) Unwrap() error { return own.cause }

func count(state map[string]any, key string, more int) int {
	before, _ := state[key].(int)
	state[key] = before + more
	return before + more
}

func open(ctx context.Context, address string, headers http.Header) (io.ReadCloser, error) {
	request, _ := http.NewRequestWithContext(ctx, "GET", address, nil)
	request.Header = headers
	// Go would add a `referer` after a redirect.
	client := http.Client{CheckRedirect: func(next *http.Request, _ []*http.Request) error {
		next.Header.Del("Referer")
		return nil
	}}
	reply, err := client.Do(request)
	if err != nil {
		return nil, err
	} else if reply.StatusCode >= 400 {
		return nil, errors.New(reply.Status)
	}
	return reply.Body, nil
}

func get(ctx context.Context, client Client, path string) (value any, err error) {
	body, err := open(ctx, client.url+path, http.Header{})
	if err == nil {
		err = json.NewDecoder(body).Decode(&value)
	}
	return value, err
}

func stream(ctx context.Context, client Client, path string) (any, error) {
	body, err := open(ctx, client.url+path, http.Header{})
	return func(yield func(string, error) bool) {
		for piece := make([]byte, 1); ; {
			if _, err := body.Read(piece); err == io.EOF || !yield(string(piece), err) {
				return
			}
		}
	}, err
}

func ask(ctx context.Context, _ Client, questions []string) (answers []any, err error) {
	for _, question := range questions {
		answer, err := parity.From(ctx).Fake("model")(question, map[string]int{"n": 1})
		if err != nil {
			return nil, err
		}
		answers = append(answers, answer)
	}
	return answers, nil
}

func leak(ctx context.Context, client Client, input struct{ Where, How string }) (value any, err error) {
	key := parity.From(ctx).Config.String("pass")
	text := map[string]string{
		"plain": key, "percent": url.QueryEscape(key), "base64": base64.StdEncoding.EncodeToString([]byte("user:" + key)),
	}[input.How]
	switch input.Where {
	case "result":
		value = map[string][]string{"debug": {text}}
	case "message":
		err = errors.New("bad key " + text)
	case "field":
		err = fieldError{Request: map[string]string{"key": text}}
	case "cause":
		err = fieldError{cause: errors.New(text)}
	case "log":
		log.Print(text)
	case "print":
		fmt.Println(text)
	case "url":
		_, err = open(ctx, client.url+"/a?k="+text, http.Header{})
	case "header":
		_, err = open(ctx, client.url+"/a", http.Header{"X-Key": {text}})
	}
	return value, err
}

func main() {
	unplayed := parity.Handle(func(context.Context, Client, any) (any, error) { panic("this needs a clock or a crash") })
	parity.Half[Client]{
		Client: func(ctx context.Context, config parity.Config) (Client, error) {
			state := parity.From(ctx).State
			return Client{config.String("base_url"), count(state, "clients", 1), state}, nil
		},
		Close: func(client Client) error { count(client.state, "closed", 1); return nil },
		Error: func(error) any { return "failed" },
		Handlers: map[string]parity.Handler[Client]{
			"about": parity.Handle(func(_ context.Context, client Client, _ any) (any, error) {
				return []any{client.number, count(client.state, "closed", 0), time.Now()}, nil
			}),
			"deaf_get": parity.Handle(func(_ context.Context, client Client, path string) (any, error) {
				return get(context.Background(), client, path)
			}),
			"ask_and_hide": parity.Handle(func(ctx context.Context, client Client, questions []string) (any, error) {
				ask(ctx, client, questions)
				return nil, nil
			}),
			"write": parity.Handle(func(ctx context.Context, _ Client, _ any) (string, error) {
				parity.From(ctx).Boundary("written")
				return parity.From(ctx).NextID("id"), ctx.Err()
			}),
			"get": parity.Handle(get), "stream": parity.Handle(stream), "ask": parity.Handle(ask), "leak": parity.Handle(leak),
			"born": unplayed, "stubborn_get": unplayed, "write_and_roll_back": unplayed,
		},
	}.Main()
}
