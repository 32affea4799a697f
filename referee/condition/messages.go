package condition

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/operators"

	"referee/models"
)

var (
	quoted = regexp.MustCompile(quotedPattern)
	// habit finds what other languages write and CEL does not.
	habit      = regexp.MustCompile(`(?i)\b(?:and|or|not|is|are|contains)\s|[=!]==|=>|<>|[=!<>]=|&&|\|\||[=&|“”‘’]`)
	undeclared = regexp.MustCompile(`^undeclared reference to '([^']*)'`)
	noOverload = regexp.MustCompile(`^found no matching overload for '([^']*)' applied to '(.*)'$`)
	typeName   = regexp.MustCompile(`list\([\w.]+\)|condition\.\w+|\w+`)
)

func syntaxError(source string, issues *cel.Issues) error {
	for _, found := range habit.FindAllString(quoted.ReplaceAllString(source, `""`), -1) {
		if advice := adviceOn(strings.ToLower(strings.TrimSpace(found))); advice != "" {
			return invalid("the condition cannot be read: %s", advice)
		}
	}
	first := issues.Errors()[0]
	cause, _, _ := strings.Cut(strings.TrimPrefix(first.Message, "Syntax error: "), " expecting ")
	switch {
	case strings.Contains(cause, "recursion"):
		return invalid("the condition is nested more than %d deep; check one thing at a time", maxDepth)
	case strings.Contains(cause, "<EOF>"):
		return invalid("the condition ends too early; look for a missing value or an open bracket")
	default:
		return invalid(`the condition cannot be read at character %d (%s); write an expression such as total > 0 && heading == "Cart"`,
			first.Location.Column()+1, cause)
	}
}

func adviceOn(habit string) string {
	switch habit {
	case "and", "&":
		return "write && instead of " + habit
	case "or", "|":
		return "write || instead of " + habit
	case "not":
		return "write ! instead of not"
	case "=", "===":
		return "write == instead of " + habit
	case "!==", "<>":
		return "write != instead of " + habit
	case "=>":
		return "write >= to compare, and a loop as prices.all(p, p > 0)"
	case "contains":
		return `write NAME.contains("text")`
	case "is", "are":
		return "the phrases are NAME are non-decreasing, NAME are non-increasing and NAME are unique; otherwise compare with == or !="
	case "“", "”", "‘", "’":
		return `write straight quotes (") instead of curly ones`
	default:
		return ""
	}
}

func checkError(source string, issues *cel.Issues, observed []string) error {
	var messages []string
	for _, issue := range issues.Errors() {
		message := issue.Message
		if match := undeclared.FindStringSubmatch(message); match != nil && strings.Contains(source, match[1]+"(") {
			message = unknownFunction(match[1])
		} else if match != nil {
			message = unknownName(match[1], observed)
		} else if match := noOverload.FindStringSubmatch(message); match != nil {
			message = wrongTypes(match[1], match[2])
		} else if strings.Contains(message, "field selection") {
			message = "only a request, a dialog, a download and a box have fields; for a length write size(NAME)"
		} else if strings.HasPrefix(message, "undefined field") {
			message += "; " + fieldsInWords
		} else if strings.Contains(message, "range of a comprehension") {
			message = "all, exists, filter and map need a list; read the observation as texts or numbers"
		} else if strings.HasPrefix(message, "expected type 'bool'") {
			message = "&&, || and loops need true or false; compare the value with what it should be"
		}
		if !slices.Contains(messages, message) {
			messages = append(messages, message)
		}
	}
	return invalid("%s", strings.Join(messages, "; "))
}

func unknownName(name string, observed []string) string {
	if meant := models.Nearest(name, slices.Concat(observed, builtInNames(), []string{"true", "false"})); meant != "" {
		return fmt.Sprintf("%s is not known; did you mean %s?", name, meant)
	}
	return fmt.Sprintf("%s is not known; define it under observe, or put it in quotes if it is a text", name)
}

func unknownFunction(name string) string {
	known := []string{
		fnNonDecreasing, fnNonIncreasing, fnUnique, fnSum, fnNear, fnSubset, fnOutliers,
		"size", "contains", "startsWith", "endsWith", "matches", "lowerAscii", "upperAscii",
	}
	elsewhere := map[string]string{
		"len": "size", "length": "size", "count": "size", "includes": "contains", "abs": fnNear,
		"toLowerCase": "lowerAscii", "toUpperCase": "upperAscii",
	}
	if meant := cmp.Or(elsewhere[name], models.Nearest(name, known)); meant != "" {
		return fmt.Sprintf("there is no function %s; did you mean %s?", name, meant)
	}
	return fmt.Sprintf("%s cannot be called like this; use a loop such as prices.all(p, p > 0), or one of %s", name, strings.Join(known, ", "))
}

func wrongTypes(function, signature string) string {
	switch function {
	case fnPosition:
		return "a position must be a number"
	case fnDivide:
		function = "/"
	case fnRemainder:
		function = "%"
	default:
		if symbol, ok := operators.FindReverse(function); ok && symbol != "" {
			function = symbol
		}
	}
	var given []string
	for _, name := range typeName.FindAllString(signature, -1) {
		given = append(given, typeInWords(name))
	}
	advice := "check the quotes, and how each observation is read (as: number or text for one, numbers or texts for a list)"
	switch {
	case len(given) == 0:
		given = []string{"nothing"}
	case function == fnNear:
		advice = "write near(a, b, tolerance) with three numbers"
	case isOperator(function) && strings.Contains(signature, "list(double)"):
		advice = "for every item write NAME.all(x, x > 0), and for their number size(NAME)"
	}
	return fmt.Sprintf("%s cannot take %s; %s", strings.Trim(function, "_"), strings.Join(given, " and "), advice)
}

func isOperator(symbol string) bool {
	_, ok := operators.Find(symbol)
	return ok
}

func typeInWords(name string) string {
	switch name {
	case "double", "int":
		return "a number"
	case "string":
		return "a text"
	case "bool":
		return "true or false"
	case "list(double)":
		return "a list of numbers"
	case "list(string)":
		return "a list of texts"
	case requestType, dialogType, downloadType, boxType:
		return "a " + strings.TrimPrefix(name, "condition.")
	case "list(" + requestType + ")", "list(" + dialogType + ")", "list(" + downloadType + ")":
		return "a list of " + strings.TrimSuffix(strings.TrimPrefix(name, "list(condition."), ")") + "s"
	default:
		return "a value of type " + name
	}
}

// plainFailure rewords what CEL says when an evaluation fails.
func plainFailure(err error) string {
	message := err.Error()
	if index, found := strings.CutPrefix(message, "index out of bounds: "); found {
		return fmt.Sprintf("the list has no item at index %s; check its size first", index)
	}
	if name, found := strings.CutPrefix(message, "no such attribute(s): "); found {
		return name + " was not observed"
	}
	if strings.Contains(message, "cost limit") {
		return "it passed the cost limit on this page; observe fewer elements, or use unique, subset or sum instead of nested loops"
	}
	return message
}
