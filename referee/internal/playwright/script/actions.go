package script

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/internal/playwright/syntax"
	"referee/referee/selector"
)

// Focused is the selector of the element that keys go to. Of a shadow host and the field in it, the field comes last.
const Focused = "locator(':focus').last()"

const navigationTimeoutMS = 30_000

// onElements has the methods of a locator that are steps. The page has most of them too, with a selector in front.
var onElements = map[string]models.Action{
	"click": models.ActionClick, "dblclick": models.ActionDblclick, "hover": models.ActionHover,
	"check": models.ActionCheck, "uncheck": models.ActionUncheck, "setChecked": models.ActionCheck,
	"fill": models.ActionFill, "clear": models.ActionFill, "type": models.ActionType, "pressSequentially": models.ActionType,
	"press": models.ActionPress, "selectOption": models.ActionSelect, "scrollIntoViewIfNeeded": models.ActionScroll,
	"dragTo": models.ActionDrag, "dragAndDrop": models.ActionDrag, "waitFor": models.ActionWaitFor, "waitForSelector": models.ActionWaitFor,
}

func action(links []syntax.Link) (Step, error) {
	if err := refusalOf(links); err != nil {
		return Step{}, err
	}
	if links[0].Name == "page" && !links[0].Called && len(links) > 1 {
		links = links[1:]
	}
	subject, last := links[:len(links)-1], links[len(links)-1]
	c := &call{Arguments: last.Arguments(), name: last.Name}
	c.step.Action = onElements[last.Name]
	switch {
	case namesOf(subject) == "keyboard":
		c.onKeyboard()
	case len(subject) == 0 && c.step.Action == "":
		c.onPage()
	case len(subject) == 0:
		c.step.Selector = c.selector(c.Next(syntax.Text))
		c.onElement()
	default:
		var err error
		if c.step.Selector, err = selectorOf(subject); err != nil {
			return Step{}, err
		}
		c.onElement()
	}
	if timeout, given := c.Option("timeout", syntax.Number); given {
		c.step.TimeoutMS = c.Whole(timeout)
	}
	return c.step, c.Done()
}

// selectorOf writes a locator as a step has it.
func selectorOf(links []syntax.Link) (string, error) {
	if links[0].Name == "page" && len(links) > 1 {
		links = links[1:]
	}
	if !links[0].Called {
		return "", fmt.Errorf("%.60s is an unknown variable; write page, or the locator, in its place", links[0].Name)
	}
	text := syntax.ChainOf(links...).String()
	if !selector.IsLocator(text) {
		return "", fmt.Errorf("%.60s is not known; write out what it does, with locators such as page.getByRole('button')", links[0].Name)
	}
	_, err := selector.Parse(text)
	return text, err
}

// call is the last call of a line, as it is read into a step.
type call struct {
	*syntax.Arguments
	name string
	step Step
}

// selector takes a locator, or a selector as Playwright reads it.
func (c *call) selector(value syntax.Value) string {
	if value.Kind != syntax.Chain {
		value = syntax.ChainOf(syntax.Call("locator", syntax.TextOf(value.Text)))
	}
	text, err := selectorOf(value.Links)
	if err != nil {
		c.Fail("%w", err)
	}
	return text
}

// ignore takes options that only say how Playwright paces itself. A replay lets the page settle instead.
func (c *call) ignore(keys ...string) {
	for _, key := range keys {
		c.Option(key, syntax.Text, syntax.Number, syntax.Bool)
	}
}

func (c *call) onPage() {
	switch c.name {
	case "goto":
		c.step.Action, c.step.URL = models.ActionGoto, c.Next(syntax.Text).Text
	case "reload":
		c.step.Action = models.ActionReload
	case "goBack":
		c.step.Action = models.ActionBack
	case "goForward":
		c.step.Action = models.ActionForward
	case "setViewportSize":
		width, _ := c.Option("width", syntax.Number)
		height, _ := c.Option("height", syntax.Number)
		c.step.Action, c.step.Width, c.step.Height = models.ActionResize, c.Whole(width), c.Whole(height)
	case "waitForURL":
		c.step.Action, c.step.Matcher = models.ActionExpect, addressMatcher(c.Next(syntax.Text, syntax.Regexp))
		c.step.TimeoutMS = navigationTimeoutMS
	case "waitForTimeout":
		c.step.Action, c.step.DurationMS = models.ActionWait, c.Whole(c.Next(syntax.Number))
		if c.step.DurationMS > models.LongestWaitMS {
			c.Fail("waitForTimeout may wait %d ms at most; expect what you are waiting for, with a timeout", models.LongestWaitMS)
		}
	case "waitForLoadState":
		// Every step waits for that.
		if c.More() {
			c.Next(syntax.Text)
		}
	case "once":
		c.onDialog()
	case "on":
		c.Fail("page.on has no meaning as steps; for a dialog write page.once('dialog', dialog => dialog.accept()) before each action that opens one")
	default:
		if selector.IsLocator(c.name + "(") {
			c.Fail("this locator does nothing; add an action such as .click(), or expect something of it")
		}
		c.Fail("%.60s is not known; write out what it does, with page.goto and actions on locators", c.name)
	}
	c.ignore("waitUntil")
}

func (c *call) onKeyboard() {
	switch c.name {
	case "press":
		c.step.Key = c.Next(syntax.Text).Text
	case "type", "insertText":
		c.step.Action, c.step.Selector = models.ActionType, Focused
		c.takeValue()
	default:
		c.Fail("keyboard.%.40s has no meaning as steps; write keyboard.press('Shift+Tab'), or give the click its modifiers", c.name)
	}
	c.ignore("delay")
}

func (c *call) onDialog() {
	if event := c.Next(syntax.Text).Text; event != "dialog" {
		c.Fail("only a dialog can be listened for, not %.40q; remove it", event)
	}
	for _, statement := range c.Next(syntax.Function).Body {
		links := statement.Value.Links
		switch {
		case len(links) > 0 && errors.Is(refusalOf(links[:1]), errReads):
		case len(links) < 2 || !slices.Contains([]string{"accept", "dismiss"}, links[1].Name) || c.step.Action != "":
			c.Fail("a dialog's handler may only call accept() or dismiss()")
		default:
			c.step.Action, c.step.Accept = models.ActionDialog, links[1].Name == "accept"
			if answer := links[1].Args; len(answer) > 0 {
				c.step.Value = c.Require(answer[0], syntax.Text).Text
			}
		}
	}
	if c.step.Action == "" {
		c.Fail("a dialog's handler must call accept() or dismiss()")
	}
}

func (c *call) onElement() {
	switch c.name {
	case "click", "dblclick":
		c.click()
	case "setChecked":
		if !c.Next(syntax.Bool).Bool {
			c.step.Action = models.ActionUncheck
		}
	case "fill", "type", "pressSequentially":
		c.takeValue()
	case "press":
		c.step.Key = c.Next(syntax.Text).Text
	case "selectOption":
		c.step.Value = c.choice()
	case "dragTo", "dragAndDrop":
		c.step.To = c.selector(c.Next(syntax.Chain, syntax.Text))
	case "waitFor", "waitForSelector":
		state, _ := c.Option("state", syntax.Text)
		c.step.State = models.ElementState(state.Text)
	}
	if c.step.Action == "" {
		c.Fail("%.40s is no action; end the line with one such as click(), fill('…'), press('Enter'), check() or selectOption('…')", c.name)
	}
	if c.Flag("force", false) {
		c.Fail("force is not taken: a replay acts only where a person could; remove it")
	}
	c.ignore("delay", "noWaitAfter")
}

func (c *call) takeValue() {
	value := c.Next(syntax.Text, syntax.Chain)
	if c.step.Secret = isSecret(value); !c.step.Secret && value.Kind == syntax.Chain {
		c.Require(value, syntax.Text)
	}
	c.step.Value = value.Text
}

func (c *call) click() {
	if button, given := c.Option("button", syntax.Text); given {
		c.step.Button = button.Text
	}
	modifiers, _ := c.Option("modifiers", syntax.List)
	for _, modifier := range modifiers.Items {
		c.step.Modifiers = append(c.step.Modifiers, c.Require(modifier, syntax.Text).Text)
	}
	if position, given := c.Option("position", syntax.Object); given {
		place := syntax.Call("position", position).Arguments()
		x, _ := place.Option("x", syntax.Number)
		y, _ := place.Option("y", syntax.Number)
		if err := place.Done(); err != nil {
			c.Fail("%w", err)
		}
		c.step.Position = &models.Point{X: x.Number, Y: y.Number}
	}
	switch count, _ := c.Option("clickCount", syntax.Number); cmp.Or(count.Number, 1) {
	case 1:
	case 2:
		c.step.Action = models.ActionDblclick
	default:
		c.Fail("clickCount may be 1 or 2; to select a field's text, press ControlOrMeta+A")
	}
}

// choice reads 'Large', ['Large'], { label: 'Large' } or { value: 'l' }.
func (c *call) choice() string {
	var choices []syntax.Value
	if c.More() {
		choices = append(choices, c.Next(syntax.Text, syntax.List, syntax.Object))
	}
	for _, key := range []string{"label", "value"} {
		if option, given := c.Option(key, syntax.Text, syntax.List); given {
			choices = append(choices, option)
		}
	}
	if len(choices) == 1 && choices[0].Kind == syntax.List {
		choices = choices[0].Items
	}
	if len(choices) == 1 && slices.Contains([]string{"label", "value"}, strings.Join(choices[0].Keys, " ")) {
		choices = choices[0].Items
	}
	if len(choices) != 1 {
		c.Fail("selectOption takes one option, by its label or its value")
		return ""
	}
	return c.Require(choices[0], syntax.Text).Text
}
