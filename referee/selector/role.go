package selector

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// State narrows a role by an ARIA state, such as checked, or by its level.
type State struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

var (
	roleStates    = []string{"checked", "disabled", "expanded", "level", "pressed", "selected"}
	roleName      = regexp.MustCompile(`^[a-zA-Z-]+`)
	roleAttribute = regexp.MustCompile(`(?s)^\s*([a-z-]+)\s*(?:([*^$]?=)\s*(\S.*?))?\s*$`)
	caseFlag      = regexp.MustCompile(`(?s)^(["'].*["'])\s*([isIS])$`)
	stateValue    = regexp.MustCompile(`^(true|false|mixed|\d+)$`)
)

func parseRole(source string, part *Part) error {
	name := roleName.FindString(source)
	if name == "" {
		return fmt.Errorf(`role=%s names no role: write, say, role=button[name="Save"]`, source)
	}
	part.Role = strings.ToLower(name)
	for rest := strings.TrimSpace(source[len(name):]); rest != ""; {
		length := bracketedLength(rest)
		if rest[0] != '[' || length == 0 {
			return fmt.Errorf(`cannot read %s after the role: write, say, role=%s[name="Save"]`, rest, part.Role)
		}
		if err := parseRoleAttribute(rest[1:length-1], part); err != nil {
			return err
		}
		rest = strings.TrimSpace(rest[length:])
	}
	return nil
}

func parseRoleAttribute(source string, part *Part) error {
	match := roleAttribute.FindStringSubmatch(source)
	if match == nil {
		return fmt.Errorf(`cannot read [%s]: write, say, [name="Save"] or [checked]`, source)
	}
	name, comparison, value := match[1], Comparison(match[2]), match[3]
	switch {
	case name == "name" && value != "":
		part.Text = parseName(comparison, value)
	case name == "description" && value != "":
		part.Description = parseName(comparison, value)
	case name == "include-hidden":
		part.IncludeHidden = value != "false"
	case slices.Contains(roleStates, name):
		if value, _ = unquote(value); value == "" {
			value = "true"
		}
		if !stateValue.MatchString(value) {
			return fmt.Errorf("[%s] takes true, false, mixed or, for a level, a number, not %q", name, value)
		}
		part.States = append(part.States, State{Name: name, Value: value})
	default:
		return fmt.Errorf(`a role cannot be narrowed by [%s]: use name="…" or one of %s`, source, strings.Join(roleStates, ", "))
	}
	return nil
}

func parseName(comparison Comparison, value string) *Pattern {
	if literal := regexpLiteral.FindStringSubmatch(value); literal != nil {
		return &Pattern{Comparison: Regexp, Text: literal[1], IgnoreCase: strings.Contains(literal[2], "i")}
	}
	pattern := &Pattern{Comparison: comparison}
	if flagged := caseFlag.FindStringSubmatch(value); flagged != nil {
		value, pattern.IgnoreCase = flagged[1], strings.EqualFold(flagged[2], "i")
	}
	value, _ = unquote(value)
	pattern.Text = collapse(value)
	return pattern
}
