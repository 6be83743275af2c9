package parity

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"os"
	"sync"
)

// mark sets a message apart from whatever the SDK prints.
const mark = "\x1e"

// message is a job, a command, or the answer to a question.
type message struct {
	Run *struct {
		Operation string
		Config    json.RawMessage
		Expose    bool
	}
	Command     string
	Handler     string
	Input       json.RawMessage
	IsCancelled bool `json:"is_cancelled"`
	At          string
	From        int
	Member      string
	How         string
	IDs         []string
	Positional  []argument
	Value       json.RawMessage

	// ctx ends when the command cancels what this message asks for.
	ctx context.Context
}

// connection is the pipes to the command. It keeps reading while a call runs.
type connection struct {
	out      io.Writer
	commands chan message
	answers  chan json.RawMessage
	asking   sync.Mutex
}

func connect() *connection {
	own := &connection{out: os.Stdout, commands: make(chan message, 1), answers: make(chan json.RawMessage)}
	os.Stdout = os.Stderr
	go own.listen()
	return own
}

func (own *connection) listen() {
	defer close(own.commands)
	decoder, cancel := json.NewDecoder(os.Stdin), func() {}
	for {
		var next message
		if err := decoder.Decode(&next); err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		switch next.Command {
		case "cancel":
			cancel()
		case "answer":
			own.answers <- next.Value
		default:
			next.ctx, cancel = cancellable(next.IsCancelled)
			own.commands <- next
		}
	}
}

// cancellable does not end with its call, since a stream or a client may outlive that.
func cancellable(isCancelled bool) (context.Context, func()) {
	ctx, cancel := context.WithCancel(context.Background())
	if isCancelled {
		cancel()
	}
	return ctx, cancel
}

func (own *connection) say(kind string, content any) {
	line, err := json.Marshal(object{kind: content})
	if err == nil {
		_, err = io.WriteString(own.out, mark+string(line)+"\n")
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (own *connection) ask(question string, about any) json.RawMessage {
	own.asking.Lock()
	defer own.asking.Unlock()
	own.say("ask", object{question: about})
	return <-own.answers
}
