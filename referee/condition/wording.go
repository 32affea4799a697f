package condition

import (
	"cmp"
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
	switch value := value.Value().(type) {
	case request:
		return brief(types.String(fmt.Sprintf("%g %s %s", value.Status, value.Method, value.URL)))
	case dialog:
		return fmt.Sprintf("the %s dialog %s", value.Type, brief(types.String(value.Message)))
	case download:
		return fmt.Sprintf("%s of %s bytes", brief(types.String(value.Name)), spell(types.Double(value.Size)))
	case box:
		return fmt.Sprintf("%g × %g at (%g, %g)", value.Width, value.Height, value.X, value.Y)
	default:
		return fmt.Sprint(value)
	}
}

// truthInWords says what true or false means for a reading.
func truthInWords(as models.Reading, truth bool) string {
	words := map[models.Reading]map[bool]string{
		models.AsVisible:  {true: "is visible", false: "is not visible"},
		models.AsAppeared: {true: "appeared", false: "never appeared"},
		models.AsEnabled:  {true: "is enabled", false: "is disabled"},
		models.AsChecked:  {true: "is checked", false: "is not checked"},
	}
	return cmp.Or(words[as][truth], fmt.Sprint("is ", truth))
}

func andMore(count int) string {
	if count <= 0 {
		return ""
	}
	return fmt.Sprintf(" (and %d more)", count)
}
