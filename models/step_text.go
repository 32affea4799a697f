package models

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// String is the step on one line, for people. It follows the short form where the step has one.
func (s Step) String() string {
	if s.Action == ActionExpect {
		return s.Expectation().Code()
	}
	words := []string{string(s.Action), s.URL, s.Selector}
	if details := s.Action.Spec().details; details != nil {
		words = append(words, details(s)...)
	}
	if s.Optional {
		words = append(words, "(optional)")
	}
	return joinWords(words...)
}

// nameInSelector finds the words by which a selector names its element, in our language or in Playwright's.
var nameInSelector = regexp.MustCompile(`(?:name[:=] ?|getBy(?:Text|Label|Placeholder|AltText|Title)\()['"]([^'"]+)['"]|\b(?:text|label|placeholder)="?([^"/>]+)"?$`)

// InWords is the step as one would ask a person to do it. Name is what the page calls its element, if a replay has seen that.
func (s Step) InWords(name string) string {
	order := s.Action.Spec().order
	if order == nil {
		return s.String()
	}
	if named := nameInSelector.FindAllStringSubmatch(s.Selector, -1); name == "" && named != nil {
		name = strings.Join(named[len(named)-1][1:], "")
	}
	it := "the element"
	if name != "" {
		it = "“" + name + "”"
	}
	return strings.NewReplacer("{it}", it, "{url}", s.URL, "{value}", "“"+s.Value+"”", "{key}", s.Key, "{name}", s.Name,
		"{files}", strings.Join(fileNames(s), ", ")).Replace(order(s))
}

// Target is the name that the page showed for the element of a step, counted from 0, or nothing.
func (a Attempt) Target(step int) string {
	if step >= len(a.Targets) {
		return ""
	}
	return a.Targets[step]
}

func joinWords(words ...string) string {
	var given []string
	for _, word := range words {
		if word != "" {
			given = append(given, word)
		}
	}
	return strings.Join(given, " ")
}

func quotedValue(s Step) []string { return []string{strconv.Quote(s.Value)} }

func stepName(s Step) []string { return []string{s.Name} }

func clickDetails(s Step) []string {
	var place string
	if s.Position != nil {
		place = fmt.Sprintf("at %g, %g", s.Position.X, s.Position.Y)
	}
	if how := joinWords(strings.Join(s.Modifiers, "+"), s.Button, place); how != "" {
		return []string{"(" + how + ")"}
	}
	return nil
}

func pressDetails(s Step) []string {
	if s.Selector != "" {
		return []string{strconv.Quote(s.Key)}
	}
	return []string{s.Key}
}

func scrollDetails(s Step) []string {
	if s.Selector == "" || s.X != 0 || s.Y != 0 {
		return []string{fmt.Sprintf("to %g, %g", s.X, s.Y)}
	}
	return nil
}

func fileNames(s Step) []string {
	names := make([]string, len(s.Files))
	for i, file := range s.Files {
		names[i] = strconv.Quote(file.Name)
	}
	return names
}

func waitDetails(s Step) []string {
	if s.State != "" && s.State != ElementVisible {
		return []string{"(" + string(s.State) + ")"}
	}
	return nil
}

func dialogDetails(s Step) []string {
	switch {
	case !s.Accept:
		return []string{"dismiss"}
	case s.Value != "":
		return []string{"accept", strconv.Quote(s.Value)}
	default:
		return []string{"accept"}
	}
}
