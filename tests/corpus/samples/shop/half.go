// An SDK with each kind of parameter and result. Its methods give back what they were given.
package main

import (
	"context"
	"errors"
	"io"
	"math"
	"net/http"
	"time"

	parity "github.com/sdk-parity/sdk-parity/bindings/go"
)

type Client struct {
	Orders *Orders
}

type Orders struct{ Paging }

type Paging struct{}

type Shelf struct{ name string }

type Response struct{ *http.Response }

type Common struct {
	Note *string `json:"note,omitempty"`
}

type Order struct {
	Common
	ItemID   int64             `json:"item_id"`
	Count    *uint8            `json:"count,omitempty"`
	IsGift   *bool             `json:"is_gift,omitempty"`
	Due      *time.Time        `json:"due,omitempty"`
	Parts    []Order           `json:"parts,omitempty"`
	Metadata map[string]string `json:"metadata,omitempty"`
}

func (*Orders) Create(_ context.Context, order *Order, _ ...func()) (*Order, *Response, error) {
	return order, &Response{}, nil
}

func (*Orders) Upload(_ context.Context, content io.Reader) (io.Reader, error) { return content, nil }

func (Paging) Page(_ context.Context, pageNumber, size int) []int { return []int{pageNumber, size} }

func (*Client) Shelf(name string) *Shelf { return &Shelf{name} }

func (own *Shelf) Find(_ context.Context, label string) string { return own.name + "/" + label }

func (*Client) Refuse() (any, error) { return nil, errors.New("refused") }

func (*Client) NotANumber() map[string]float64 { return map[string]float64{"a": math.NaN()} }

func (*Client) Cycle() any {
	value := map[string]any{}
	value["self"] = value
	return value
}

func (own *Client) Fetch(host string, isDirect bool) error {
	client := http.DefaultClient
	if isDirect {
		client = &http.Client{Transport: &http.Transport{}}
	}
	_, err := client.Get("https://" + host + "/")
	return err
}

func main() {
	parity.Half[*Client]{
		Client: func(context.Context, parity.Config) (*Client, error) { return &Client{Orders: &Orders{}}, nil },
		Handlers: map[string]parity.Handler[*Client]{
			"bug": parity.Handle(func(_ context.Context, _ *Client, input map[string]*Order) (int64, error) {
				return input["a"].ItemID, nil
			}),
			"wrong_call": parity.Handle(func(context.Context, *Client, int) (any, error) { return nil, nil }),
		},
	}.Main()
}
