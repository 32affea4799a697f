package recording

import (
	"encoding/json"
	"fmt"
	"strings"

	"referee/models"
	"referee/referee/internal/playwright/matcher"
	"referee/referee/internal/playwright/syntax"
)

type expectParams struct {
	Expression     string
	ExpressionArg  json.RawMessage
	IsNot          bool
	ExpectedText   []expectedText
	ExpectedNumber float64
	ExpectedValue  json.RawMessage
	UseInnerText   bool
	Timeout        float64
}

type expectedText struct {
	String, RegexSource, RegexFlags string
	MatchSubstring                  bool
	IgnoreCase                      *bool
}

// matchers has the matcher of each expression, which has .array at its end if it is of a list.
var matchers = map[string]string{
	"to.be.visible": "toBeVisible", "to.be.hidden": "toBeHidden", "to.be.attached": "toBeAttached", "to.be.enabled": "toBeEnabled",
	"to.be.disabled": "toBeDisabled", "to.be.checked": "toBeChecked", "to.be.editable": "toBeEditable", "to.be.focused": "toBeFocused",
	"to.be.empty": "toBeEmpty", "to.have.text": "toHaveText", "to.contain.text": "toContainText", "to.have.value": "toHaveValue",
	"to.have.count": "toHaveCount", "to.have.attribute": "toHaveAttribute", "to.have.attribute.value": "toHaveAttribute",
	"to.have.class": "toHaveClass", "to.contain.class": "toContainClass", "to.have.id": "toHaveId",
	"to.have.accessible.name": "toHaveAccessibleName", "to.have.url": "toHaveURL", "to.have.title": "toHaveTitle",
	"to.be.detached": "toBeAttached", "to.be.unchecked": "toBeChecked", "to.be.readonly": "toBeEditable",
}

// turnedBy has the option that makes an expression of its matcher.
var turnedBy = map[string]string{"to.be.detached": "attached", "to.be.unchecked": "checked", "to.be.readonly": "editable"}

func (p expectParams) isOfPage() bool {
	return p.Expression == "to.have.url" || p.Expression == "to.have.title"
}

func expectStep(p params) (models.Step, error) {
	expression, ofList := strings.CutSuffix(p.Expression, ".array")
	switch state := string(p.ExpectedValue); {
	case expression != "to.be.checked":
	case strings.Contains(state, `"k":"indeterminate","v":{"b":true}`):
		expression += " as indeterminate"
	case strings.Contains(state, `"k":"checked","v":{"b":false}`):
		expression = "to.be.unchecked"
	}
	name := matchers[expression]
	if name == "" {
		return models.Step{}, fmt.Errorf("%.60s is not a matcher that Referee has", expression)
	}
	if name == "toHaveText" && len(p.ExpectedText) > 0 && p.ExpectedText[0].MatchSubstring {
		name = "toContainText"
	}
	links := []syntax.Link{syntax.Call(name, append(p.arguments(ofList), p.options(expression))...)}
	if p.IsNot {
		links = append([]syntax.Link{{Name: "not"}}, links...)
	}
	step := models.Step{Action: models.ActionExpect, Matcher: syntax.ChainOf(links...).String()}
	// The settled page is given the usual time, however little the test had.
	if timeout := int(min(p.Timeout, 60_000)); timeout > int(step.Timeout().Milliseconds()) {
		step.TimeoutMS = timeout
	}
	_, err := matcher.Read(links, p.isOfPage())
	return step, err
}

func (p expectParams) arguments(ofList bool) (args []syntax.Value) {
	if attribute := ""; json.Unmarshal(p.ExpressionArg, &attribute) == nil {
		args = append(args, syntax.TextOf(attribute))
	}
	var texts []syntax.Value
	for _, text := range p.ExpectedText {
		if text.RegexSource != "" {
			texts = append(texts, syntax.Value{Kind: syntax.Regexp, Text: text.RegexSource, Flags: text.RegexFlags})
		} else {
			texts = append(texts, syntax.TextOf(text.String))
		}
	}
	switch {
	case p.Expression == "to.have.count":
		return []syntax.Value{{Kind: syntax.Number, Number: p.ExpectedNumber}}
	case ofList:
		return append(args, syntax.Value{Kind: syntax.List, Items: texts})
	default:
		return append(args, texts...)
	}
}

func (p expectParams) options(expression string) syntax.Value {
	options := syntax.Value{Kind: syntax.Object}
	if option := turnedBy[expression]; option != "" {
		options = options.With(option, syntax.Value{Kind: syntax.Bool})
	}
	if len(p.ExpectedText) > 0 && p.ExpectedText[0].IgnoreCase != nil {
		options = options.With("ignoreCase", syntax.Value{Kind: syntax.Bool, Bool: *p.ExpectedText[0].IgnoreCase})
	}
	if p.UseInnerText {
		options = options.With("useInnerText", syntax.Value{Kind: syntax.Bool, Bool: true})
	}
	return options
}
