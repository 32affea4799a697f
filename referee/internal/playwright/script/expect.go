package script

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/internal/playwright/matcher"
	"referee/referee/internal/playwright/syntax"
)

func expectation(links []syntax.Link) (Step, error) {
	if len(links) > 1 && !links[0].Called && links[1].Name == "soft" {
		links = links[1:]
	}
	// A second argument is the message for people.
	args := links[0].Args
	if len(args) == 0 || args[0].Kind != syntax.Chain {
		return Step{}, errors.New("expect takes the page or a locator, as in expect(page.getByTestId('badge')).toHaveText('1')")
	}
	if err := refusalOf(args[0].Links); err != nil {
		return Step{}, fmt.Errorf("this expects a plain value: %s", err.Error())
	}
	step := Step{Step: models.Step{Action: models.ActionExpect}, Asserts: true}
	if !args[0].Is("page") {
		var err error
		if step.Selector, err = selectorOf(args[0].Links); err != nil {
			return Step{}, err
		}
	}
	read, err := matcher.Read(links[1:], step.Selector == "")
	if err != nil {
		return Step{}, err
	}
	step.Matcher, step.TimeoutMS = withoutTimeout(links[1:]), read.TimeoutMS
	return step, nil
}

// withoutTimeout writes a matcher so that two that differ only in their patience are the same.
func withoutTimeout(links []syntax.Link) string {
	call := links[len(links)-1]
	args := slices.Clone(call.Args)
	if last := len(args) - 1; last >= 0 && args[last].Kind == syntax.Object {
		options := syntax.Value{Kind: syntax.Object}
		for i, key := range args[last].Keys {
			if key != "timeout" {
				options = options.With(key, args[last].Items[i])
			}
		}
		args[last] = options
	}
	return syntax.ChainOf(append(slices.Clone(links[:len(links)-1]), syntax.Call(call.Name, args...))...).String()
}

var globToken = regexp.MustCompile(`/\*\*/|\*\*|\\?.`)

// addressMatcher is the matcher that waitForURL waits for.
func addressMatcher(address syntax.Value) string {
	if address.Kind == syntax.Text && strings.ContainsAny(address.Text, "*{") {
		address = syntax.Value{Kind: syntax.Regexp, Text: regexpOfGlob(address.Text)}
	}
	return syntax.ChainOf(syntax.Call("toHaveURL", address)).String()
}

func regexpOfGlob(glob string) string {
	start, inGroup := "^", false
	if strings.HasPrefix(glob, "/") {
		start = `^\w+:\/\/[^/]+`
	}
	return start + globToken.ReplaceAllStringFunc(glob, func(token string) string {
		inGroup = token == "{" || inGroup && token != "}"
		if token == "," && inGroup {
			return "|"
		}
		if source, special := map[string]string{"/**/": `\/(.*\/)?`, "**": ".*", "*": "[^/]*", "{": "(", "}": ")", "/": `\/`}[token]; special {
			return source
		}
		return regexp.QuoteMeta(strings.TrimPrefix(token, `\`))
	}) + "$"
}
