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
	target, value := code(step.Selector), strconv.Quote(clip(step.Value))
	switch step.Action {
	case models.ActionGoto:
		return "opened " + clip(step.URL)
	case models.ActionClick:
		return "clicked " + target
	case models.ActionDblclick:
		return "double-clicked " + target
	case models.ActionHover:
		return "hovered over " + target
	case models.ActionCheck:
		return "ticked " + target
	case models.ActionUncheck:
		return "unticked " + target
	case models.ActionFill:
		return "filled " + target + " with " + value
	case models.ActionType:
		return "typed " + value + " into " + target
	case models.ActionSelect:
		return "chose " + value
	case models.ActionPress:
		return "pressed " + step.Key
	case models.ActionScroll:
		if step.Selector == "" {
			return "scrolled the page"
		}
		return "scrolled to " + target
	case models.ActionDrag:
		return "dragged " + target + " to " + code(step.To)
	case models.ActionUpload:
		return "uploaded " + count(len(step.Files), "file")
	case models.ActionWaitFor:
		if step.State == models.ElementHidden || step.State == models.ElementDetached {
			return "waited for " + target + " to go"
		}
		return "waited for " + target
	case models.ActionReload:
		return "reloaded the page"
	case models.ActionBack, models.ActionForward:
		return "went " + string(step.Action)
	case models.ActionResize:
		return fmt.Sprintf("resized the window to %d×%d", step.Width, step.Height)
	case models.ActionDialog:
		if step.Accept {
			return "got ready to accept a dialog"
		}
		return "got ready to dismiss a dialog"
	case models.ActionTab:
		return fmt.Sprintf("switched to tab %d", step.Index)
	case models.ActionObserve:
		return "read " + code(step.Name)
	default:
		return "did " + code(step.String())
	}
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
