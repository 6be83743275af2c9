package parity

import (
	"context"
	"fmt"
	"net/http"
	"reflect"
	"strings"
)

var (
	contextType  = typeOf[context.Context]()
	errorType    = typeOf[error]()
	responseType = typeOf[http.Response]()
)

func typeOf[T any]() reflect.Type {
	return reflect.TypeOf((*T)(nil)).Elem()
}

// surface holds the objects that one call by name has reached. The client is the first.
type surface struct {
	reached []reached
	// last is the function whose signature was last asked for, and so the one to build arguments for.
	last  reflect.Type
	built []reflect.Value
}

// reached has no value if only its type is known.
type reached struct {
	value reflect.Value
	kind  reflect.Type
}

func (own *surface) answer(ctx context.Context, next message, client any) (any, error) {
	switch next.Command {
	case "members":
		own.reached = nil
		return own.add(reach(reflect.ValueOf(client))), nil
	case "enter":
		member := own.reached[next.From].member(next.Member)
		if next.How == "type" {
			member = reached{kind: member.kind.Out(0)}
		} else if next.How == "call" {
			value, err := own.invoke(ctx, next.From, next.Member)
			if err != nil {
				return nil, err
			}
			member = reach(reflect.ValueOf(value))
		}
		return own.add(member), nil
	case "signatures":
		return object{"signatures": own.signatures(own.reached[next.From], next.Member)}, nil
	case "definitions":
		return object{"definitions": definitions(next.IDs)}, nil
	case "build":
		built, err := buildAll(own.last, next.Positional)
		own.built = built
		return object{"built": []any{}}, err
	}
	panic("sdk-parity does not know the command " + next.Command)
}

// reach takes a struct by its address, which has all its methods.
func reach(value reflect.Value) reached {
	if value.Kind() == reflect.Interface && !value.IsNil() {
		value = value.Elem()
	}
	switch {
	case !value.IsValid():
		panic("there is no value here, but nil")
	case value.Kind() == reflect.Struct && value.CanAddr():
		value = value.Addr()
	case value.Kind() == reflect.Struct:
		copied := reflect.New(value.Type())
		copied.Elem().Set(value)
		value = copied
	}
	return reached{value, value.Type()}
}

func (own reached) isMapping() bool {
	return own.value.IsValid() && own.kind.Kind() == reflect.Map && own.kind.Key().Kind() == reflect.String
}

func (own reached) member(name string) reached {
	if method, isMethod := own.kind.MethodByName(name); isMethod {
		if own.value.IsValid() {
			return reach(own.value.Method(method.Index))
		} else if own.kind.Kind() == reflect.Interface {
			return reached{kind: method.Type}
		}
		return reached{kind: reflect.Zero(own.kind).Method(method.Index).Type()}
	}
	if own.isMapping() {
		return reach(own.value.MapIndex(reflect.ValueOf(name).Convert(own.kind.Key())))
	}
	field, _ := pointee(own.kind).FieldByName(name)
	if own.value.IsValid() && !own.value.IsNil() {
		if value, err := own.value.Elem().FieldByIndexErr(field.Index); err == nil {
			return reach(value)
		}
	}
	return reached{kind: field.Type}
}

func (own *surface) add(at reached) object {
	if at.kind.Kind() == reflect.Struct {
		at.kind = reflect.PointerTo(at.kind)
	}
	members, class := map[string]string{}, idOf(pointee(at.kind))
	if at.isMapping() {
		class = ""
		for _, key := range at.value.MapKeys() {
			members[key.String()] = "object"
			if at.member(key.String()).kind.Kind() == reflect.Func {
				members[key.String()] = "method"
			}
		}
	}
	for _, field := range fieldsOf(pointee(at.kind)) {
		members[field.Name] = "other"
		if isResource(field.Type, at.kind) {
			members[field.Name] = "object"
		}
	}
	for index := 0; index < at.kind.NumMethod(); index++ {
		if method := at.kind.Method(index); method.IsExported() {
			members[method.Name] = "method"
		}
	}
	own.reached = append(own.reached, at)
	return object{"members": object{
		"handle": len(own.reached) - 1, "class": class, "is_mapping": at.isMapping(), "members": members,
	}}
}

// isResource tells whether a type has methods, and comes from the same project as its owner. A struct
// that the half itself defines may hold clients of any.
func isResource(kind, owner reflect.Type) bool {
	project := func(own reflect.Type) string {
		steps := strings.Split(pointee(own).PkgPath(), "/")
		if len(steps) > 3 && strings.Contains(steps[0], ".") {
			return strings.Join(steps[:3], "/")
		} else if strings.Contains(steps[0], ".") {
			return strings.Join(steps, "/")
		}
		return steps[0]
	}
	hasMethods := kind.Kind() == reflect.Interface && kind.NumMethod() > 0 ||
		pointee(kind).Kind() == reflect.Struct && reflect.PointerTo(pointee(kind)).NumMethod() > 0
	isHalfs := project(owner) == "main" || project(owner) == ""
	return hasMethods && (project(kind) == project(owner) || isHalfs && strings.Contains(project(kind), "."))
}

func (own *surface) signatures(at reached, name string) []object {
	function := at.member(name).kind
	if function.Kind() != reflect.Func {
		return []object{}
	}
	own.last = function
	declared, parameters, takesContext := declarationOf(at.kind, name), []object{}, false
	for index := 0; index < function.NumIn(); index++ {
		kind, passing := function.In(index), "positional"
		if kind == contextType {
			takesContext = true
			continue
		}
		if function.IsVariadic() && index == function.NumIn()-1 {
			kind, passing = kind.Elem(), "rest"
		}
		isRequired := passing != "rest" && (!isNilable(kind) || pointee(kind).Kind() == reflect.Struct)
		parameters = append(parameters, object{
			"name": declared.parameter(index), "type": describe(kind), "required": isRequired, "passing": passing,
		})
	}
	signature := object{"parameters": parameters, "is_deprecated": declared.isDeprecated}
	if function.NumOut() == 1 && !takesContext && isResource(function.Out(0), at.kind) {
		signature["returns_resource"] = idOf(pointee(function.Out(0)))
	}
	return []object{signature}
}

// invoke gives what a method returns beside its error and its HTTP response. Several values are a list.
func (own *surface) invoke(ctx context.Context, from int, name string) (any, error) {
	method := own.reached[from].member(name)
	if !method.value.IsValid() {
		panic(fmt.Sprintf("`%s` belongs to a value that is nil", name))
	}
	for index := range own.built {
		if !own.built[index].IsValid() {
			own.built[index] = reflect.ValueOf(ctx)
		}
	}
	var values []any
	for _, result := range method.value.Call(own.built) {
		switch {
		case result.Type() == errorType && !result.IsNil():
			return nil, result.Interface().(error)
		case result.Type() != errorType && !isResponse(result.Type()):
			values = append(values, result.Interface())
		}
	}
	switch len(values) {
	case 0:
		return nil, nil
	case 1:
		return values[0], nil
	}
	return values, nil
}

// isResponse tells whether a type is, or embeds, http.Response.
func isResponse(kind reflect.Type) bool {
	if pointee(kind).Kind() != reflect.Struct || pointee(kind) == responseType {
		return pointee(kind) == responseType
	}
	field, isThere := pointee(kind).FieldByName("Response")
	return isThere && field.Anonymous && pointee(field.Type) == responseType
}
