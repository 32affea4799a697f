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

// request is an item of the list requests.
type request struct {
	Method string  `cel:"method"`
	URL    string  `cel:"url"`
	Status float64 `cel:"status"`
}

const requestType = "condition.request"

func signalKinds() []models.SignalKind {
	return []models.SignalKind{models.SignalJSError, models.SignalConsoleError, models.SignalServerError, models.SignalBrokenImage}
}

func builtInNames() []string {
	names := []string{"url", "title", "status", "requests"}
	for _, kind := range signalKinds() {
		names = append(names, string(kind))
	}
	return names
}

// baseEnvironment is built on first use, so that a command with no condition does not pay for it.
var baseEnvironment = sync.OnceValues(func() (*cel.Env, error) {
	options := []cel.EnvOption{
		cel.EnableMacroCallTracking(),
		cel.ParserRecursionLimit(maxDepth),
		cel.ASTValidators(cel.ValidateRegexLiterals()),
		ext.Strings(),
		ext.NativeTypes(reflect.TypeFor[request](), ext.ParseStructTags(true)),
		cel.Variable("url", cel.StringType),
		cel.Variable("title", cel.StringType),
		cel.Variable("status", cel.DoubleType),
		cel.Variable("requests", cel.ListType(cel.ObjectType(requestType))),
	}
	for _, kind := range signalKinds() {
		options = append(options, cel.Variable(string(kind), cel.ListType(cel.StringType)))
	}
	return cel.NewEnv(slices.Concat(options, functions(), numberFunctions())...)
})

func environment(observe models.Observations) (*cel.Env, error) {
	base, err := baseEnvironment()
	if err != nil {
		return nil, err
	}
	var declared []cel.EnvOption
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
	switch {
	case !identifier.MatchString(name):
		return invalid("a condition cannot spell the name %.70q; use up to 64 letters, digits and _, and start with a letter", name)
	case slices.Contains(builtInNames(), name), slices.Contains(strings.Fields(reservedWords), name):
		return invalid("%s already has a meaning in conditions; choose another name, such as shown_%[1]s", name)
	default:
		return nil
	}
}

func typeOf(kind models.Kind) *cel.Type {
	switch kind {
	case models.KindNumber:
		return cel.DoubleType
	case models.KindBool:
		return cel.BoolType
	case models.KindTexts:
		return cel.ListType(cel.StringType)
	case models.KindNumbers:
		return cel.ListType(cel.DoubleType)
	default:
		return cel.StringType
	}
}

// variables is the page in the form that CEL takes.
func variables(page models.PageState) map[string]any {
	requests := make([]request, len(page.Requests))
	for i, made := range page.Requests {
		requests[i] = request{Method: made.Method, URL: made.URL, Status: float64(made.Status)}
	}
	vars := map[string]any{"url": page.URL, "title": page.Title, "status": float64(page.Status), "requests": requests}
	for _, kind := range signalKinds() {
		var texts []string
		for _, signal := range page.Signals {
			if signal.Kind == kind {
				texts = append(texts, signal.Text)
			}
		}
		vars[string(kind)] = texts
	}
	for name, value := range page.Observed {
		switch value.Kind {
		case models.KindText:
			vars[name] = value.Text
		case models.KindNumber:
			vars[name] = value.Number
		case models.KindBool:
			vars[name] = value.Bool
		case models.KindTexts:
			vars[name] = value.Texts
		case models.KindNumbers:
			vars[name] = value.Numbers
		}
	}
	return vars
}
