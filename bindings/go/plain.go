package parity

import (
	"encoding"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/url"
	"reflect"
	"time"
	"unicode/utf8"
)

const (
	// nesting leaves room under the command's limit for the message around the value.
	nesting     = 250
	streamItems = 1_000_000
)

// writer makes a value plain, by the table in docs/go.md. Times and values with no JSON form are only
// marked here, and get their plain form from the command.
type writer struct {
	depth int
	// around holds the pointers on the way to the value, and also those that have led into a cycle.
	around map[any]bool
	cycles int
	// err is the first error that a stream or a reader has given.
	err error
}

// plain gives what encoding/json can write. If the value is a stream, items gets what it gives.
func plain(value any, items *[]any) (any, error) {
	own := &writer{around: map[any]bool{}}
	written := own.write(reflect.ValueOf(value))
	if list, isList := written.([]any); isList && items != nil && isStream(reflect.TypeOf(value)) {
		*items = list
	}
	return written, own.err
}

func notJSON(what string) object {
	return object{"\x00not_json": what}
}

func (own *writer) write(value reflect.Value) any {
	if !value.IsValid() || isNilable(value.Type()) && value.IsNil() {
		return nil
	} else if own.depth >= nesting {
		return notJSON(fmt.Sprintf("a value nested deeper than %d levels", nesting))
	}
	if written, isKnown := own.known(value.Interface()); isKnown {
		return written
	}
	switch kind := value.Type(); {
	case isBytes(kind):
		return object{"base64": value.Bytes()}
	case isStream(kind):
		return own.stream(value)
	case value.CanFloat() && (math.IsNaN(value.Float()) || math.IsInf(value.Float(), 0)):
		return notJSON(fmt.Sprint(value.Float()))
	case kind.Kind() == reflect.String && !utf8.ValidString(value.String()):
		return notJSON("a string that is not UTF-8")
	case value.CanFloat() || value.CanInt() || value.CanUint() || kind.Kind() == reflect.Bool || kind.Kind() == reflect.String:
		return value.Interface()
	case kind.Kind() == reflect.Interface:
		return own.write(value.Elem())
	}
	return own.container(value)
}

func (own *writer) known(value any) (written any, isKnown bool) {
	var err error
	switch typed := value.(type) {
	case time.Time:
		written = object{"\x00date": typed.UTC().Format("2006-01-02T15:04:05.000000000Z")}
	case *time.Time:
		return own.known(*typed)
	case *url.URL:
		written = typed.String()
	case json.Marshaler, encoding.TextMarshaler:
		var raw json.RawMessage
		if raw, err = json.Marshal(typed); err != nil {
			return notJSON(err.Error()), true
		}
		written = raw
	case io.Reader:
		var content []byte
		content, err = io.ReadAll(typed)
		if closer, isCloser := typed.(io.Closer); isCloser {
			closer.Close()
		}
		written = object{"base64": content}
	default:
		return nil, false
	}
	if own.err == nil {
		own.err = err
	}
	return written, true
}

func (own *writer) container(value reflect.Value) any {
	if kind := value.Kind(); kind == reflect.Pointer || kind == reflect.Map {
		identity, cycles := [2]any{value.Pointer(), value.Type()}, own.cycles
		if own.around[identity] {
			own.cycles++
			return notJSON("a cycle")
		}
		own.around[identity] = true
		defer func() { own.around[identity] = own.cycles > cycles }()
	}
	if value.Kind() == reflect.Pointer {
		return own.write(value.Elem())
	}
	own.depth++
	defer func() { own.depth-- }()
	switch value.Kind() {
	case reflect.Slice, reflect.Array:
		items := make([]any, value.Len())
		for index := range items {
			items[index] = own.write(value.Index(index))
		}
		return items
	case reflect.Map:
		members := object{}
		for entries := value.MapRange(); entries.Next(); {
			members[fmt.Sprint(entries.Key())] = own.write(entries.Value())
		}
		if len(members) < value.Len() {
			return notJSON("a map whose keys are not distinct strings")
		}
		return members
	case reflect.Struct:
		return own.structure(value)
	}
	return notJSON("a " + value.Type().String())
}

func (own *writer) structure(value reflect.Value) any {
	if showsNothing(value.Type()) {
		return notJSON("an instance of " + value.Type().String())
	}
	members := object{}
	for _, field := range fieldsOf(value.Type()) {
		inner, missing := value.FieldByIndexErr(field.Index)
		if missing != nil || field.isHidden {
			continue
		}
		isEmpty := inner.IsZero() || field.hasTag && (inner.Kind() == reflect.Slice || inner.Kind() == reflect.Map) && inner.Len() == 0
		isLeftOut := field.isOmittedWhenEmpty && isEmpty || !field.hasTag && (isEmpty || showsNothing(pointee(field.Type)))
		name := field.wireName
		if name == "" || !field.hasTag {
			name = field.Name
		}
		if !isLeftOut {
			members[name] = own.write(inner)
		}
	}
	return members
}

// showsNothing tells whether a struct keeps all its state private, so that `{}` would hide it.
func showsNothing(kind reflect.Type) bool {
	address := reflect.PointerTo(kind)
	isKnown := address.Implements(typeOf[json.Marshaler]()) || address.Implements(typeOf[encoding.TextMarshaler]()) ||
		address.Implements(typeOf[io.Reader]())
	return kind.Kind() == reflect.Struct && kind.NumField() > 0 && len(fieldsOf(kind)) == 0 && !isKnown
}

// isStream tells whether a type is a channel, or an iterator over values and perhaps errors.
func isStream(kind reflect.Type) bool {
	if kind.Kind() != reflect.Func || kind.NumIn() != 1 || kind.NumOut() != 0 {
		return kind.Kind() == reflect.Chan && kind.ChanDir() != reflect.SendDir
	}
	yield := kind.In(0)
	return yield.Kind() == reflect.Func && yield.NumOut() == 1 && yield.Out(0).Kind() == reflect.Bool &&
		(yield.NumIn() == 1 || yield.NumIn() == 2 && yield.In(1) == errorType)
}

func (own *writer) stream(value reflect.Value) any {
	items := []any{}
	take := func(given ...reflect.Value) bool {
		if err, isError := given[len(given)-1].Interface().(error); isError {
			own.err = err
		} else {
			items = append(items, own.write(given[0]))
		}
		return own.err == nil && len(items) <= streamItems
	}
	if value.Kind() == reflect.Chan {
		for item, isOpen := value.Recv(); isOpen && take(item); item, isOpen = value.Recv() {
		}
	} else {
		value.Call([]reflect.Value{reflect.MakeFunc(value.Type().In(0), func(given []reflect.Value) []reflect.Value {
			return []reflect.Value{reflect.ValueOf(take(given...))}
		})})
	}
	if len(items) > streamItems {
		return notJSON(fmt.Sprintf("a stream of more than %d items", streamItems))
	}
	return items
}
