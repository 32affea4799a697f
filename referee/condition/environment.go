package condition

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/ext"

	"referee/models"
)

// baseEnvironment is built on first use, so that a command with no condition does not pay for it.
var baseEnvironment = sync.OnceValues(func() (*cel.Env, error) {
	options := []cel.EnvOption{
		cel.EnableMacroCallTracking(),
		cel.ParserRecursionLimit(maxDepth),
		cel.ASTValidators(cel.ValidateRegexLiterals()),
		ext.Strings(),
		ext.NativeTypes(reflect.TypeFor[request](), reflect.TypeFor[dialog](), reflect.TypeFor[download](), reflect.TypeFor[box](),
			ext.ParseStructTags(true)),
	}
	return cel.NewEnv(slices.Concat(options, functions(), numberFunctions())...)
})

func environment(observe models.Observations) (*cel.Env, error) {
	base, err := baseEnvironment()
	if err != nil {
		return nil, err
	}
	var declared []cel.EnvOption
	for _, variable := range builtInsBeside(observe) {
		declared = append(declared, cel.Variable(variable.name, variable.celType))
	}
	for name, observation := range observe {
		if err := CheckName(name); err != nil {
			return nil, err
		}
		declared = append(declared, cel.Variable(name, typeOf(observation.As.Kind())))
	}
	return base.Extend(declared...)
}

var identifier = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]{0,63}$`)

const reservedWords = `true false null in as break const continue else for function if import let loop package namespace
	return var void while bool bytes double int uint string list map type null_type`

// CheckName says why an observation cannot have this name, if it cannot.
func CheckName(name string) error {
	isReserved := func(variable builtIn) bool { return variable.reserved && variable.name == name }
	switch {
	case !identifier.MatchString(name):
		return invalid("a condition cannot spell the name %.70q; use up to 64 letters, digits and _, and start with a letter", name)
	case slices.ContainsFunc(builtIns, isReserved), slices.Contains(strings.Fields(reservedWords), name):
		return invalid("%s already has a meaning in conditions; choose another name, such as shown_%[1]s", name)
	default:
		return nil
	}
}
