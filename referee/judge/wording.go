package judge

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"referee/models"
)

// narrate tells the steps as one sentence. Of many steps it tells the start and the end.
func narrate(steps []models.Step) string {
	const first, last = 2, 3
	if len(steps) == 0 {
		return ""
	}
	deeds := make([]string, len(steps))
	for i, step := range steps {
		deeds[i] = deed(step)
	}
	if skipped := len(deeds) - first - last; skipped > 1 {
		deeds = slices.Replace(deeds, first, first+skipped, "took "+count(skipped, "more step"))
	}
	return "I " + list(deeds)
}

func deed(step models.Step) string {
	told := step.Action.Spec().Deed
	if told == nil {
		return "did " + code(step.String())
	}
	return strings.NewReplacer(
		"{url}", clip(step.URL), "{method}", step.HTTPMethod(), "{selector}", code(step.Selector), "{to}", code(step.To),
		"{value}", strconv.Quote(clip(step.Value)), "{key}", step.Key, "{name}", code(step.Name), "{files}", count(len(step.Files), "file"),
		"{width}", strconv.Itoa(step.Width), "{height}", strconv.Itoa(step.Height), "{index}", strconv.Itoa(step.Index),
		"{expect}", code(step.String()), "{duration}", strconv.Itoa(step.DurationMS),
	).Replace(told(step))
}

// share writes "2 of 3 replays", or "all 3 replays".
func share(part, whole int) string {
	if part == whole && whole > 1 {
		return "all " + count(whole, "replay")
	}
	return fmt.Sprintf("%d of %s", part, count(whole, "replay"))
}

func count(number int, noun string) string {
	if number == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", number, noun)
}

// list writes "a, b and c".
func list(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// some lists the first few items, and counts the rest.
func some(items []string) string {
	const few = 3
	var named []string
	for _, item := range items[:min(few, len(items))] {
		named = append(named, clip(item))
	}
	if len(items) > few {
		named = append(named, fmt.Sprintf("%d more", len(items)-few))
	}
	return list(named)
}

// clip keeps a quotation from a page or a bundle on one line, and short enough for a sentence.
func clip(text string) string {
	const longest = 160
	letters := []rune(strings.Join(strings.Fields(text), " "))
	if len(letters) <= longest {
		return string(letters)
	}
	return string(letters[:longest-1]) + "…"
}

func code(text string) string { return "`" + clip(text) + "`" }

func sentence(text string) string {
	if strings.HasSuffix(text, ".") || strings.HasSuffix(text, "?") {
		return text
	}
	return text + "."
}
