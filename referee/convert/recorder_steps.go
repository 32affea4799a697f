package convert

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"referee/models"
)

// carrier takes a flow's steps over into a bundle. A step that only waits or looks may be left out with a warning;
// one that changes the page is a fault, since the rest would be replayed on another page than was recorded.
type carrier struct {
	flow    flow
	project models.Project
	bundle  models.Bundle
	// site is the origin of the first page.
	site     string
	warnings []string
	faults   []models.Fault

	// number and step are the step at hand.
	number int
	step   flowStep
	// tabs has the targets of the tabs after the first, and tab is the index of the one in use.
	tabs []string
	tab  int
	// fields has the selectors of the elements whose values the flow changes.
	fields map[string]bool
	keyboard
}

func (c *carrier) warn(format string, args ...any) {
	c.warnings = append(c.warnings, fmt.Sprintf("Step %d (%s) ", c.number, c.step.Type)+fmt.Sprintf(format, args...)+".")
}

func (c *carrier) refuse(format string, args ...any) {
	c.faults = append(c.faults, models.Fault{Field: fmt.Sprintf("steps[%d]", c.number), Message: fmt.Sprintf(format, args...)})
}

func (c *carrier) carrySteps() {
	for i, raw := range c.flow.Steps {
		c.number, c.step = i+1, flowStep{}
		if err := json.Unmarshal(raw, &c.step); err != nil {
			c.refuse("is no step of the Recorder, since %s", misfit(err))
			continue
		}
		c.carryStep()
	}
	if c.site == "" && len(c.faults) == 0 {
		c.faults = []models.Fault{{Field: "steps", Message: "the flow opens no http or https page; start recording on the site"}}
	}
}

func (c *carrier) carryStep() {
	switch step := c.step; step.Type {
	case "setViewport":
		c.setViewport()
	case "emulateNetworkConditions":
		c.setNetwork()
	case "navigate":
		c.navigate()
	case "click":
		c.click(models.ActionClick)
	case "doubleClick":
		c.click(models.ActionDblclick)
	case "hover":
		c.add(models.Step{Action: models.ActionHover, Selector: c.selector()})
	case "change":
		c.change()
	case "keyDown":
		c.keyDown()
	case "keyUp":
		c.keyUp()
	case "scroll":
		if len(step.Selectors)+len(step.Frame) > 0 {
			c.warn("is left out: a bundle scrolls only the window to a position, not an element or a frame")
		} else {
			c.add(models.Step{Action: models.ActionScroll, X: step.X, Y: step.Y})
		}
	case "waitForElement":
		c.waitForElement()
	case "waitForExpression":
		c.warn("is left out, since a bundle carries no JavaScript: %.200q", step.Expression)
	case "customStep":
		c.warn("is left out: only an extension knows what %.80q does", step.Name)
	case "close":
		c.warn("is left out: a bundle closes no tab")
	default:
		c.refuse("the Recorder has no step of the type %.40q; remove it", step.Type)
	}
}

// add appends a step, after a change to the tab that it was recorded in.
func (c *carrier) add(step models.Step) {
	if len(c.bundle.Steps) == 0 && step.Action != models.ActionGoto {
		c.refuse("comes before any http or https page is open, so it cannot be replayed; remove it, or record from the site")
		return
	}
	tab := 0
	if target := c.step.Target; target != "" && target != "main" {
		if !slices.Contains(c.tabs, target) {
			c.tabs = append(c.tabs, target)
			c.warn("was recorded in %.200q, which is taken to be tab %d; if that is a frame, put its selector before the step's", target, len(c.tabs))
		}
		tab = 1 + slices.Index(c.tabs, target)
	}
	if tab != c.tab {
		c.tab, c.bundle.Steps = tab, append(c.bundle.Steps, models.Step{Action: models.ActionTab, Index: tab})
	}
	// Less patience than the default would only block replays on a busy machine.
	if timeout := int(cmp.Or(c.step.Timeout, c.flow.Timeout)); int64(timeout) > step.Timeout().Milliseconds() {
		step.TimeoutMS = timeout
	}
	c.bundle.Steps = append(c.bundle.Steps, step)
}

func (c *carrier) setViewport() {
	step, first := c.step, c.bundle.Setup.WithDefaults().Viewport
	viewport := models.Viewport{Width: step.Width, Height: step.Height, Mobile: step.IsMobile, Touch: step.HasTouch}
	if step.DeviceScaleFactor != 1 {
		viewport.Scale = step.DeviceScaleFactor
	}
	switch {
	case step.Width <= 0 || step.Height <= 0:
		c.refuse("setViewport needs a width and a height")
	case len(c.bundle.Steps) == 0:
		c.bundle.Setup.Viewport = viewport
	default:
		if viewport.Mobile != first.Mobile || viewport.Touch != first.Touch || cmp.Or(viewport.Scale, 1) != first.Scale {
			c.warn("changes only the size: a bundle keeps one kind of device throughout")
		}
		c.add(models.Step{Action: models.ActionResize, Width: step.Width, Height: step.Height})
	}
}

func (c *carrier) setNetwork() {
	const bytesPerKbps = 125
	step := c.step
	switch {
	case step.Download == 0 && step.Upload == 0:
		c.refuse("goes offline, which a bundle cannot; remove it")
	case len(c.bundle.Steps) > 0:
		c.warn("is left out: a bundle keeps one network throughout")
	default:
		// A negative rate is no limit.
		c.bundle.Setup.Network = models.Network{
			LatencyMS: step.Latency, DownKbps: max(0, step.Download) / bytesPerKbps, UpKbps: max(0, step.Upload) / bytesPerKbps,
		}
	}
}

func (c *carrier) navigate() {
	address, origin := c.step.URL, models.Origin(c.step.URL)
	isBlank := strings.HasPrefix(address, "about:") || strings.HasPrefix(address, "chrome:") || strings.HasPrefix(address, "edge:")
	switch {
	case isBlank && len(c.bundle.Steps) == 0:
		c.warn("is left out: %.80q is the browser's own page, and a replay starts on a blank one", address)
		return
	case origin == "":
		c.refuse("%.80q is not an http or https address; remove the step, or record from the site", address)
		return
	case c.site == "":
		c.site = origin
		if c.project.BaseURL == "" {
			c.project.BaseURL = origin
		} else if !c.project.IsFirstParty(origin) {
			c.warn("was recorded on %s, and will be replayed on %s", origin, models.Origin(c.project.BaseURL))
		}
	}
	// The recorded site's pages become paths, unless the project knows that site as a further origin.
	if origin == models.Origin(c.project.BaseURL) || origin == c.site && !c.project.IsFirstParty(origin) {
		address = pathOn(origin, address)
	} else if !c.project.IsFirstParty(origin) {
		c.refuse("leads to %s, which is not a first-party origin; import with a project that lists it under origins", origin)
	}
	c.add(models.Step{Action: models.ActionGoto, URL: address})
}

// waitForElement waits for the last match that must be there, and the first that must not. Hidden ones count.
func (c *carrier) waitForElement() {
	step, count := c.step, 1
	if step.Count != nil {
		count = int(*step.Count)
	}
	operator, negated := cmp.Or(step.Operator, ">="), step.Visible != nil && !*step.Visible
	checksMore := len(step.Attributes)+len(step.Properties) > 0
	least, tooMany := 0, 0
	switch {
	case !slices.Contains([]string{">=", "==", "<="}, operator):
		c.refuse("waitForElement has no operator %.10q; use >=, == or <=", operator)
		return
	case negated && (operator == "==" || checksMore || operator == ">=" && count == 0):
		c.warn("is left out: a bundle cannot wait for this to be untrue")
		return
	case negated && operator == ">=":
		tooMany = count
	case negated:
		least = count + 1
	case operator == ">=":
		least = count
	case operator == "<=":
		tooMany = count + 1
	default:
		least, tooMany = count, count+1
	}
	if checksMore {
		c.warn("waits for the element, but not for its attributes or properties")
	}
	if least+tooMany == 0 {
		c.warn("is left out: it waits for nothing")
		return
	}
	found := c.selector()
	wait := func(nth int, state models.ElementState) {
		if nth > 1 {
			c.add(models.Step{Action: models.ActionWaitFor, Selector: fmt.Sprintf("%s >> nth=%d", found, nth-1), State: state})
		} else if nth == 1 {
			c.add(models.Step{Action: models.ActionWaitFor, Selector: found, State: state})
		}
	}
	wait(least, models.ElementAttached)
	wait(tooMany, models.ElementDetached)
}
