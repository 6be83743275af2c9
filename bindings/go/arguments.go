package parity

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"reflect"
	"strings"
	"time"
)

// argument is how the command says to make one value. With nothing set, it is omitted.
type argument struct {
	Plain  json.RawMessage
	List   []argument
	Object map[string]argument
	Native *struct{ Value json.RawMessage }
}

func (own *argument) UnmarshalJSON(raw []byte) error {
	type fields argument
	if raw[0] == '"' {
		return nil
	}
	return json.Unmarshal(raw, (*fields)(own))
}

// buildAll leaves a value that is not valid in the place of each context.
func buildAll(function reflect.Type, arguments []argument) (built []reflect.Value, err error) {
	for index := 0; index < function.NumIn(); index++ {
		kind, count := function.In(index), 1
		if kind == contextType {
			built = append(built, reflect.Value{})
			continue
		} else if function.IsVariadic() && index == function.NumIn()-1 {
			kind, count = kind.Elem(), len(arguments)
		}
		for ; count > 0; count-- {
			value := reflect.New(kind).Elem()
			if len(arguments) > 0 {
				if err = arguments[0].put(value); err != nil {
					return nil, err
				}
				arguments = arguments[1:]
			}
			built = append(built, value)
		}
	}
	return built, nil
}

// put refuses whatever the target cannot hold, since a value that is lost would pass for the SDK's doing.
func (own argument) put(target reflect.Value) error {
	kind := target.Type()
	switch {
	case own.Plain == nil && own.List == nil && own.Object == nil && own.Native == nil:
		return nil
	case string(own.Plain) == "null" && isNilable(kind):
		return nil
	case kind.Kind() == reflect.Pointer:
		target.Set(reflect.New(kind.Elem()))
		return own.put(target.Elem())
	case own.Native != nil:
		return putNative(own.Native.Value, target)
	case own.List != nil:
		return putList(own.List, target)
	case own.Object != nil:
		return putObject(own.Object, target)
	}
	readsJSON := reflect.PointerTo(kind).Implements(unmarshalerType)
	isWhole := kind.Kind() == reflect.Interface || readsJSON && len(fieldsOf(kind)) == 0
	switch first := own.Plain[0]; {
	case first == '{' && !isWhole:
		members := map[string]argument{}
		for key, raw := range decode[map[string]json.RawMessage](own.Plain) {
			members[key] = argument{Plain: raw}
		}
		return putObject(members, target)
	case first == '[' && !isWhole && !readsJSON:
		items := []argument{}
		for _, raw := range decode[[]json.RawMessage](own.Plain) {
			items = append(items, argument{Plain: raw})
		}
		return putList(items, target)
	case first == '"' && describes(kind, readerType):
		target.Set(reflect.ValueOf(strings.NewReader(decode[string](own.Plain))))
		return nil
	case first == 'n' && !readsJSON:
		return fmt.Errorf("a %s cannot be null", kind)
	}
	return newDecoder(own.Plain).Decode(target.Addr().Interface())
}

// describes tells whether a type is an interface with methods, which the other has.
func describes(kind, other reflect.Type) bool {
	return kind.Kind() == reflect.Interface && kind.NumMethod() > 0 && other.Implements(kind)
}

// concrete gives what to fill for a target, which if it takes any value is a new one of this type.
func concrete(target reflect.Value, usual reflect.Type) reflect.Value {
	if target.Kind() == reflect.Interface && target.NumMethod() == 0 {
		return reflect.New(usual).Elem()
	}
	return target
}

func putList(items []argument, target reflect.Value) error {
	list := concrete(target, typeOf[[]any]())
	if list.Kind() == reflect.Slice {
		list.Set(reflect.MakeSlice(list.Type(), len(items), len(items)))
	} else if list.Kind() != reflect.Array || list.Len() != len(items) {
		return fmt.Errorf("a %s cannot hold this list", list.Type())
	}
	for index, item := range items {
		if err := item.put(list.Index(index)); err != nil {
			return fmt.Errorf("in element %d: %w", index, err)
		}
	}
	target.Set(list)
	return nil
}

func putObject(members map[string]argument, target reflect.Value) error {
	holder := concrete(target, typeOf[object]())
	kind := holder.Type()
	isMap := kind.Kind() == reflect.Map && kind.Key().Kind() == reflect.String
	if isMap {
		holder.Set(reflect.MakeMap(kind))
	} else if kind.Kind() != reflect.Struct {
		return fmt.Errorf("a %s cannot hold an object", kind)
	}
	for key, member := range members {
		var slot reflect.Value
		if isMap {
			slot = reflect.New(kind.Elem()).Elem()
		} else if slot = fieldToSet(holder, key); !slot.CanSet() {
			return fmt.Errorf("%s has no field `%s`", kind, key)
		}
		if err := member.put(slot); err != nil {
			return fmt.Errorf("in `%s`: %w", key, err)
		}
		if isMap {
			holder.SetMapIndex(reflect.ValueOf(key).Convert(kind.Key()), slot)
		}
	}
	target.Set(holder)
	return nil
}

// fieldToSet makes the embedded structs on the way to a field.
func fieldToSet(holder reflect.Value, name string) reflect.Value {
	field, isThere := holder.Type().FieldByName(name)
	if !isThere {
		return reflect.Value{}
	}
	for _, index := range field.Index {
		if holder.Kind() == reflect.Pointer && holder.IsNil() {
			holder.Set(reflect.New(holder.Type().Elem()))
		}
		holder = reflect.Indirect(holder).Field(index)
	}
	return holder
}

// putNative takes a time or a URL as text, and bytes or a file as an object.
func putNative(raw json.RawMessage, target reflect.Value) (err error) {
	var value any
	switch kind := target.Type(); {
	case raw[0] == '{' && describes(kind, readerType):
		value = bytes.NewReader(decode[File](raw).Content)
	case raw[0] == '{':
		value = decode[File](raw).Content
	case kind == urlType:
		var address *url.URL
		if address, err = url.Parse(decode[string](raw)); err == nil {
			value = *address
		}
	case len(raw) == len(`"2006-01-02"`):
		value, err = time.Parse("2006-01-02", decode[string](raw))
	default:
		value, err = time.Parse(time.RFC3339Nano, decode[string](raw))
	}
	if err == nil && !reflect.ValueOf(value).CanConvert(target.Type()) {
		err = fmt.Errorf("a %s cannot hold a %T", target.Type(), value)
	} else if err == nil {
		target.Set(reflect.ValueOf(value).Convert(target.Type()))
	}
	return err
}
