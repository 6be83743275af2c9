package parity

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"
)

// declaration is what reflection does not know of a method, and its source does.
type declaration struct {
	parameters   []string
	isDeprecated bool
}

func (own *declaration) parameter(index int) string {
	if index < len(own.parameters) && own.parameters[index] != "_" {
		return own.parameters[index]
	}
	return fmt.Sprintf("arg%d", index)
}

var parsed = map[string]*ast.File{}

// sourceOf gives the file that defines a function. It is empty if the source is not at hand.
func sourceOf(function reflect.Value) *ast.File {
	code := runtime.FuncForPC(function.Pointer())
	if code == nil {
		return &ast.File{}
	}
	path, _ := code.FileLine(code.Entry())
	if parsed[path] == nil {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			file = &ast.File{}
		}
		parsed[path] = file
	}
	return parsed[path]
}

// declarationOf also looks in embedded types, since the compiler writes the methods that come from those.
func declarationOf(owner reflect.Type, name string) *declaration {
	owners := []reflect.Type{pointee(owner)}
	if owners[0].Kind() == reflect.Struct {
		for _, field := range reflect.VisibleFields(owners[0]) {
			if field.Anonymous {
				owners = append(owners, pointee(field.Type))
			}
		}
	}
	for _, kind := range owners {
		for _, receiver := range []reflect.Type{kind, reflect.PointerTo(kind)} {
			if method, isThere := receiver.MethodByName(name); isThere && method.Func.IsValid() {
				if found := findMethod(sourceOf(method.Func), kind.Name(), name); found != nil {
					return found
				}
			}
		}
	}
	return &declaration{}
}

func findMethod(file *ast.File, receiver, name string) *declaration {
	receiver, _, _ = strings.Cut(receiver, "[")
	for _, each := range file.Decls {
		method, isFunction := each.(*ast.FuncDecl)
		if !isFunction || method.Recv == nil || method.Name.Name != name || typeName(method.Recv.List[0].Type) != receiver {
			continue
		}
		found := &declaration{isDeprecated: strings.Contains("\n"+method.Doc.Text(), "\nDeprecated:")}
		for _, group := range method.Type.Params.List {
			for _, parameter := range group.Names {
				found.parameters = append(found.parameters, parameter.Name)
			}
		}
		return found
	}
	return nil
}

func typeName(expression ast.Expr) (name string) {
	ast.Inspect(expression, func(node ast.Node) bool {
		if identifier, isName := node.(*ast.Ident); isName && name == "" {
			name = identifier.Name
		}
		return name == ""
	})
	return name
}

// modulesImportedBy names, for reports, the modules that the file of this function imports.
func modulesImportedBy(function any) []object {
	modules := []object{}
	build, isKnown := debug.ReadBuildInfo()
	if !isKnown {
		return modules
	}
	for _, module := range build.Deps {
		isImported := false
		for _, each := range sourceOf(reflect.ValueOf(function)).Imports {
			isImported = isImported || strings.HasPrefix(strings.Trim(each.Path.Value, `"`)+"/", module.Path+"/")
		}
		if isImported && module.Path != typeOf[File]().PkgPath() {
			folder := module.Path
			if module.Replace != nil {
				folder = module.Replace.Path
			}
			modules = append(modules, object{"name": module.Path, "version": module.Version, "folder": folder})
		}
	}
	return modules
}
