package parity

import (
	"bytes"
	"encoding"
	"encoding/json"
	"net/url"
	"reflect"
	"strings"
	"time"
)

var (
	timeType            = typeOf[time.Time]()
	urlType             = typeOf[url.URL]()
	readerType          = typeOf[*bytes.Reader]()
	unmarshalerType     = typeOf[json.Unmarshaler]()
	textUnmarshalerType = typeOf[encoding.TextUnmarshaler]()
)

// described holds each struct that has been named, by its id.
var described = map[string]reflect.Type{}

// describe gives a type as the command's model has it.
func describe(kind reflect.Type) any {
	native := func(name string) object { return object{"native": object{"kind": name}} }
	readsJSON := reflect.PointerTo(kind).Implements(unmarshalerType)
	switch {
	case kind == timeType:
		return native("date_time")
	case kind == urlType:
		return native("url")
	case readsJSON && len(fieldsOf(kind)) == 0:
		return "any"
	case reflect.PointerTo(kind).Implements(textUnmarshalerType):
		return "string"
	case isBytes(kind):
		return native("bytes")
	case reflect.Zero(kind).CanInt() || reflect.Zero(kind).CanUint():
		return "integer"
	}
	switch kind.Kind() {
	case reflect.Bool:
		return "boolean"
	case reflect.Float32, reflect.Float64:
		return "number"
	case reflect.String:
		return "string"
	case reflect.Pointer:
		return object{"union": []any{describe(kind.Elem()), "null"}}
	case reflect.Slice, reflect.Array:
		return object{"list": describe(kind.Elem())}
	case reflect.Map:
		return object{"map": describe(kind.Elem())}
	case reflect.Struct:
		described[idOf(kind)] = kind
		return object{"named": idOf(kind)}
	case reflect.Interface:
		if kind.NumMethod() == 0 {
			return "any"
		} else if readerType.Implements(kind) {
			return native("stream")
		}
	}
	return object{"opaque": kind.String()}
}

func definitions(ids []string) object {
	all := object{}
	for _, id := range ids {
		fields := []object{}
		for _, field := range fieldsOf(described[id]) {
			own := object{"name": field.Name, "type": describe(field.Type)}
			if field.wireName != "" {
				own["wire_name"] = field.wireName
			}
			fields = append(fields, own)
		}
		all[id] = object{"name": described[id].Name(), "form": "record", "fields": fields}
	}
	return all
}

func idOf(kind reflect.Type) string {
	return kind.PkgPath() + " " + kind.String()
}

type field struct {
	reflect.StructField
	// wireName is from its `json` tag, or else from its `url` tag.
	wireName           string
	hasTag, isHidden   bool
	isOmittedWhenEmpty bool
}

// fieldsOf gives the exported fields of a struct, with those of the structs that it embeds.
func fieldsOf(kind reflect.Type) (fields []field) {
	if kind.Kind() != reflect.Struct {
		return nil
	}
	for _, own := range reflect.VisibleFields(kind) {
		tag, hasTag := own.Tag.Lookup("json")
		name, options, _ := strings.Cut(tag, ",")
		isEmbedded := own.Anonymous && name == "" && pointee(own.Type).Kind() == reflect.Struct
		isInNamed := len(own.Index) > 1 && kind.Field(own.Index[0]).Tag.Get("json") != ""
		if !own.IsExported() || isEmbedded || isInNamed {
			continue
		}
		if name == "" || name == "-" {
			name, _, _ = strings.Cut(own.Tag.Get("url"), ",")
		}
		fields = append(fields, field{own, strings.TrimSuffix(name, "-"), hasTag, tag == "-", strings.Contains(options, "omit")})
	}
	return fields
}

func pointee(kind reflect.Type) reflect.Type {
	for kind.Kind() == reflect.Pointer {
		kind = kind.Elem()
	}
	return kind
}

func isBytes(kind reflect.Type) bool {
	return kind.Kind() == reflect.Slice && kind.Elem().Kind() == reflect.Uint8
}

func isNilable(kind reflect.Type) bool {
	switch kind.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Map, reflect.Slice, reflect.Func, reflect.Chan:
		return true
	}
	return false
}
