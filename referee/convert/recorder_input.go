package convert

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"referee/models"
)

const (
	longPressMS = 500
	// longestTyped is the length above which a value is taken to have been pasted.
	longestTyped = 500
)

func (c *carrier) click(action models.Action) {
	button, known := map[string]string{"": "", "primary": "", "secondary": "right", "auxiliary": "middle"}[c.step.Button]
	if !known {
		c.refuse("a bundle cannot click with the button %.40q; remove the step, and add a back or forward step to the bundle", c.step.Button)
	}
	if device := c.step.DeviceType; device != "" && device != "mouse" {
		c.warn("was made by %.40q, and is replayed with the mouse", device)
	}
	if c.step.Duration >= longPressMS {
		c.warn("held the button for %.0f ms, and is replayed as a short click", c.step.Duration)
	}
	c.add(models.Step{Action: action, Selector: c.selector(), Button: button, Modifiers: c.useModifiers(), Position: c.position()})
}

// pressedAlike has the tags and roles of elements on which the place of a click makes no difference.
var pressedAlike = []string{"a", "button", "link", "select", "summary", "checkbox", "radio", "switch", "tab", "option", "menuitem"}

// position keeps the place of a click unless it says nothing. Only the replay can know whether it still fits the element.
func (c *carrier) position() *models.Point {
	x, y := c.step.OffsetX, c.step.OffsetY
	switch {
	case x < 0, y < 0:
		// A key made this click.
		return nil
	case x <= 1 && y <= 1:
		// The format demands an offset, and this is what a flow written by hand has.
		return nil
	case c.isKind(pressedAlike...), c.isField():
		return nil
	default:
		return &models.Point{X: math.Floor(x), Y: math.Floor(y)}
	}
}

// fakePath is what a browser gives as the value of a file field.
var fakePath = regexp.MustCompile(`^[A-Za-z]:\\fakepath\\(.+)$`)

// change sets a control to the whole value that was recorded. The selectors seldom say what kind of control it is.
func (c *carrier) change() {
	if c.step.Value == nil {
		c.refuse("change needs a value")
		return
	}
	target, value := c.selector(), *c.step.Value
	switch file := fakePath.FindStringSubmatch(value); {
	case file != nil:
		c.warn("chose the file %.200q, whose content is not in the flow; it is uploaded empty until you put its content in the bundle", file[1])
		c.add(models.Step{Action: models.ActionUpload, Selector: target, Files: []models.File{{Name: file[1], Content: []byte{}}}})
	case c.isKind("select"):
		c.add(models.Step{Action: models.ActionSelect, Selector: target, Value: value})
	case c.isKind("checkbox", "radio"):
		c.changeBox(target)
	default:
		c.changeText(target, value)
	}
}

// changeBox handles a change whose value does not tell ticked from unticked.
func (c *carrier) changeBox(target string) {
	if count := len(c.bundle.Steps); count > 0 {
		last := c.bundle.Steps[count-1]
		if last.Action == models.ActionClick || last.Action == models.ActionPress {
			// That step has worked the box.
			return
		}
	}
	c.warn("does not say whether the box was ticked or unticked, and is replayed as a click on it")
	c.add(models.Step{Action: models.ActionClick, Selector: target})
}

// changeText types over the old value. A type step also sets a select or a picker that is given one of its values.
func (c *carrier) changeText(target, value string) {
	if value != "" && strings.Contains(strings.ToLower(fmt.Sprint(c.step.Selectors)), "password") {
		c.warn("seems to type a password, which every reader of the finding would see; sign in with an account of the project instead")
	}
	// Enter might send what was only a line of the text.
	pasted := strings.ContainsAny(value, "\r\n") || utf8.RuneCountInString(value) > longestTyped
	if pasted {
		c.warn("has a long text or several lines, and is put in at once, with no key events")
	}
	if pasted || value == "" {
		c.add(models.Step{Action: models.ActionFill, Selector: target, Value: value})
		return
	}
	c.add(models.Step{Action: models.ActionPress, Selector: target, Key: "Control+A"})
	c.add(models.Step{Action: models.ActionType, Selector: target, Value: value})
}

// isField reports whether the flow changes the value of the step's element, in this step or in another.
func (c *carrier) isField() bool {
	return c.step.Type == "change" || slices.ContainsFunc(c.step.Selectors, func(alternative chain) bool { return c.fields[elementKey(c.step, alternative)] })
}

func changedElements(recorded flow) map[string]bool {
	changed := map[string]bool{}
	for _, raw := range recorded.Steps {
		var step flowStep
		// A step that cannot be read is refused in its turn.
		_ = json.Unmarshal(raw, &step)
		if step.Type != "change" {
			continue
		}
		for _, alternative := range step.Selectors {
			// A button may share its name or its text with a field.
			if !alternative.hasPrefix("aria/") && !alternative.hasPrefix("text/") {
				changed[elementKey(step, alternative)] = true
			}
		}
	}
	return changed
}

func elementKey(step flowStep, alternative chain) string {
	return fmt.Sprint(cmp.Or(step.Target, "main"), step.Frame, alternative)
}
