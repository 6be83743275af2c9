package main

import (
	"encoding/json"
	"errors"
	"log"
)

type itemInput struct{ ID string }

type listInput struct {
	InStock bool `json:"in_stock"`
}

var half = Half[Client]{
	Name: "go",
	Client: func(config Object) Client {
		return Client{BaseURL: config["base_url"].(string), APIKey: config["api_key"].(string)}
	},
	Handlers: map[string]func(Client, json.RawMessage) (any, error){
		"get_item":   Typed(func(client Client, input itemInput) (any, error) { return client.GetItem(input.ID) }),
		"list_items": Typed(func(client Client, input listInput) (any, error) { return client.ListItems(input.InStock) }),
	},
	Error: func(err error) any {
		if status := (StatusError{}); errors.As(err, &status) {
			return Object{"status": status.Status}
		}
		return Object{"message": err.Error()}
	},
}

func main() {
	if err := half.Serve(); err != nil {
		log.Fatal(err)
	}
}
