package condition

import (
	"fmt"
	"strings"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"referee/models"
)

// spell writes one text or number in full. Equal values, and only those, are spelt alike.
func spell(value ref.Val) string {
	if text, ok := value.(types.String); ok {
		return models.Text(string(text)).String()
	}
	if number(value) == 0 {
		return "0" // also for minus zero
	}
	return models.Number(number(value)).String()
}

// brief writes a value for a sentence, with long texts and lists cut short.
func brief(value ref.Val) string {
	const longestText, longestList = 200, 8
	switch value := value.(type) {
	case nil:
		return "unknown"
	case types.Double:
		return spell(types.Double(round(float64(value))))
	case types.String:
		if runes := []rune(string(value)); len(runes) > longestText {
			return spell(types.String(string(runes[:longestText]) + "…"))
		}
		return spell(value)
	case traits.Lister:
		all := items(value)
		var shown []string
		for _, item := range all[:min(len(all), longestList)] {
			shown = append(shown, brief(item))
		}
		return "[" + strings.Join(shown, ", ") + "]" + andMore(len(all)-len(shown))
	}
	if made, ok := value.Value().(request); ok {
		return brief(types.String(fmt.Sprintf("%g %s %s", made.Status, made.Method, made.URL)))
	}
	return fmt.Sprint(value.Value())
}

// leadIn is how a sentence introduces an item of a built-in list.
func leadIn(list string) string {
	switch models.SignalKind(list) {
	case models.SignalJSError:
		return "the page threw"
	case models.SignalConsoleError:
		return "the console logged"
	case models.SignalServerError, "requests":
		return "a request ended as"
	case models.SignalBrokenImage:
		return "an image failed to load from"
	default:
		return ""
	}
}

func andMore(count int) string {
	if count <= 0 {
		return ""
	}
	return fmt.Sprintf(" (and %d more)", count)
}
