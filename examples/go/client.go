package main

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
)

// Client stands in for your SDK. It speaks the API of the project that `parity init` writes.
type Client struct{ BaseURL, APIKey string }

type StatusError struct{ Status int }

func (err StatusError) Error() string { return http.StatusText(err.Status) }

func (client Client) GetItem(id string) (json.RawMessage, error) {
	return client.get("/items/" + url.PathEscape(id))
}

func (client Client) ListItems(inStock bool) (json.RawMessage, error) {
	return client.get("/items?in_stock=" + strconv.FormatBool(inStock))
}

func (client Client) get(path string) (body json.RawMessage, err error) {
	request, err := http.NewRequest(http.MethodGet, client.BaseURL+path, nil)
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
