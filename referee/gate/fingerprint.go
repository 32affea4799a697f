package gate

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"referee/models"
)

// conditionToken is a quoted text, a name, or any other character but white space.
var conditionToken = regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|\.?\w+|\S`)

// Subject is a finding's check in its project. Its fingerprints ignore the title, the source and the description.
type Subject struct {
	Project models.Project
	Check   models.Check
}

// site is what the check's addresses are relative to, so that one bug looks the same in every environment.
func (s Subject) site() models.Project {
	return models.Project{BaseURL: cmp.Or(s.Check.Site().BaseURL, s.Project.BaseURL)}
}

// Question is the same for findings that ask the same of the same elements, on whatever page.
func (s Subject) Question() models.Fingerprint {
	rule := s.Check.Rule
	if rule.Oracle == models.OracleAgent {
		rule.ID = "" // It only names the source.
	}
	if rule.Suite() != "" {
		rule.ID = models.SuiteRule("").ID
	}
	return fingerprint("question", rule.ID, s.spelledOut(rule.Condition), s.spelledOut(rule.Given))
}

// Repeat is the same for findings whose replays cannot differ.
func (s Subject) Repeat() models.Fingerprint {
	s.Check = s.Check.Unbacked()
	return fingerprint("repeat", string(s.Question()), s.exactWay())
}

// Way is the same for findings that ask one question after the same steps, be it of another product or order.
func (s Subject) Way() models.Fingerprint {
	return fingerprint("way", string(s.Question()), s.steps(func(address string) string { return pageOf(s.site(), address) }))
}

// spelledOut is a condition with each observation in place of its name, which is only the finder's choice.
func (s Subject) spelledOut(condition string) string {
	tokens := conditionToken.FindAllString(condition, -1)
	for i, token := range tokens {
		if _, observed := s.Check.Observe[token]; observed {
			tokens[i] = s.observable(token)
		}
	}
	return strings.Join(tokens, " ")
}

// observable says what an observation reads, and which of the observe steps reads it, if one does.
func (s Subject) observable(name string) string {
	observation, turn, early := s.Check.Observe[name], 0, 0
	for _, step := range s.Check.Bundle.Steps {
		if step.Action != models.ActionObserve {
			continue
		}
		if turn++; step.Name == name {
			early = turn
		}
	}
	return fmt.Sprintf("(%q %s %q %d)", strings.TrimSpace(observation.Selector), observation.As, observation.Attribute+observation.Matcher, early)
}

func (s Subject) exactWay() string {
	setup, _ := json.Marshal(s.Check.Bundle.Setup.WithDefaults()) // It was read from JSON, and so can be written.
	way := string(setup) + s.steps(func(address string) string { return exactAddress(s.site(), address).String() })
	for _, step := range s.Check.Bundle.Steps {
		way += step.Timeout().String() // More patience can get a replay past a step.
	}
	// Left out where a bundle has neither, so that stored fingerprints go on matching.
	if bundle := s.Check.Bundle; len(bundle.Fresh)+len(bundle.Cleanup) > 0 {
		fresh, _ := json.Marshal(bundle.Fresh)
		cleanup, _ := json.Marshal(bundle.Cleanup)
		way += string(fresh) + string(cleanup)
	}
	return way
}

func (s Subject) steps(address func(string) string) string {
	steps := slices.Clone(s.Check.Bundle.Steps)
	for i := range steps {
		if steps[i].URL != "" {
			steps[i].URL = address(steps[i].URL)
		}
		if steps[i].Action == models.ActionObserve {
			steps[i].Name = ""
		}
		steps[i].TimeoutMS = 0
	}
	written, _ := json.Marshal(steps) // They were read from JSON, and so can be written.
	return string(written)
}

func (s Subject) values(attempt models.Attempt) string {
	var values []string
	for name, value := range attempt.Comparable().Observed {
		values = append(values, s.observable(name)+value.String())
	}
	slices.Sort(values)
	return strings.Join(values, "\n")
}

// evidence lists the site's own signals in an attempt, each in a form that is the same wherever it turns up.
func (s Subject) evidence(attempt models.Attempt) string {
	attempt = attempt.Comparable()
	pieces := map[string]bool{}
	for _, signal := range attempt.Signals {
		if !signal.ThirdParty {
			pieces[string(signal.Kind)+" "+s.piece(signal, attempt.URL)] = true
		}
	}
	return strings.Join(slices.Sorted(maps.Keys(pieces)), "\n")
}

func (s Subject) piece(signal models.Signal, page string) string {
	file, query := fileOf(s.site(), signal.URL)
	if signal.Subject != "" {
		return signal.Subject
	}
	switch signal.Kind {
	case models.SignalServerError, models.SignalMissingResource:
		return strings.TrimSuffix(signal.Text, signal.URL) + pathOf(s.site(), signal.URL)
	case models.SignalBrokenImage:
		return file + "?" + query
	default:
		if signal.URL == "" || pathOf(s.site(), signal.URL) == pathOf(s.site(), page) {
			file = "inline" // A script in the layout has the address of each page that it is on.
		}
		return messageOf(s.site(), signal.Text) + " in " + file
	}
}

func fingerprint(parts ...string) models.Fingerprint {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return models.Fingerprint(hex.EncodeToString(sum[:16]))
}
