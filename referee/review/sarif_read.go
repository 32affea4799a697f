package review

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/bundle"
)

var sarifMark = regexp.MustCompile(`"runs"\s*:\s*(\[|null)`)

func looksLikeSARIF(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "{") && sarifMark.MatchString(text)
}

func readSARIF(text string) ([]Entry, error) {
	var log sarifLog
	// golangci-lint prints its summary after the log, so only the first value is read.
	if err := json.NewDecoder(strings.NewReader(text)).Decode(&log); err != nil {
		return nil, sarifError(text, err)
	}
	if log.Version != "2.1.0" {
		return nil, models.Errorf(models.ErrInvalid, "this SARIF has the version %.20q; have the tool write 2.1.0", log.Version)
	}
	var entries []Entry
	for _, run := range log.Runs {
		for _, result := range run.Results {
			entries = append(entries, run.entryOf(result))
		}
		if err := run.failure(); err != nil {
			entries = append(entries, Entry{CodeEntry: bundle.CodeEntry{Err: err}})
		}
	}
	return entries, nil
}

// failure is not nil if the tool says that it did not get through. What it has not reported then proves nothing.
func (run sarifRun) failure() error {
	for _, invocation := range run.Invocations {
		if invocation.Successful == nil || *invocation.Successful {
			continue
		}
		why := "it gives no cause"
		if said := slices.Concat(invocation.Execution, invocation.Setup); len(said) > 0 {
			if why = said[0].Message.Text; len(said[0].Locations) > 0 {
				why = run.pathOf(said[0].Locations[0].Physical.Artifact) + ": " + why
			}
		}
		return models.Errorf(models.ErrInvalid, "%.50s did not finish (%.500s); mend that, and run it again", storable(run.Tool.Driver.Name), storable(why))
	}
	return nil
}

func sarifError(text string, err error) error {
	fault, offset := models.Fault{Message: "the JSON ends too early; the file was cut short"}, int64(len(text))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		fault.Message, offset = "this is not valid JSON ("+syntax.Error()+")", syntax.Offset
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		fault.Field, fault.Message, offset = wrong.Field, "SARIF allows no "+wrong.Value+" here", wrong.Offset
	}
	fault.Line = 1 + strings.Count(text[:min(int(offset), len(text))], "\n")
	return &models.Error{Kind: models.ErrInvalid, Message: "the SARIF is not valid", Faults: []models.Fault{fault}}
}

func (run sarifRun) entryOf(result sarifResult) Entry {
	rule := run.ruleOf(result)
	message := cmp.Or(result.Message.Text, rule.MessageStrings[result.Message.ID].Text, rule.Description.Text, rule.ID, "Untitled finding")
	for i, argument := range result.Message.Arguments {
		message = strings.ReplaceAll(message, fmt.Sprintf("{%d}", i), argument)
	}
	message = strings.TrimSpace(storable(message))
	title, _, _ := strings.Cut(message, "\n")

	entry := Entry{byTool: true}
	entry.Finding = models.CodeFinding{
		Title: fmt.Sprintf("%.300s", title), Pattern: patternOf(rule, result),
		Source: fmt.Sprintf("%.50s", strings.Join(strings.Fields(storable(run.Tool.Driver.Name)), " ")),
	}
	if entry.Finding.Title != message {
		entry.Finding.Description = message
	}
	if len(result.Locations) > 0 {
		at := result.Locations[0].Physical
		entry.Finding.Path, entry.Finding.Line, entry.Finding.Snippet = storable(run.pathOf(at.Artifact)), max(at.Region.StartLine, 0), storable(at.Region.Snippet.Text)
	}
	switch {
	case result.Baseline == "absent":
		entry.withdrawn, entry.because = models.ReasonNoFailure, "The tool says that this is no longer there."
	case slices.Contains([]string{"pass", "notApplicable", "informational"}, result.Kind):
		entry.withdrawn, entry.because = models.ReasonNoFailure, "The tool gives its kind as "+result.Kind+", which is no failure."
	case result.suppressed():
		entry.withdrawn, entry.because = models.ReasonSuppressedAtSource, "The tool says that someone has suppressed it."
	}
	return entry
}

func storable(text string) string { return strings.ReplaceAll(text, "\x00", "\uFFFD") }

// suppressed is false while any suppression is under review or has been rejected.
func (r sarifResult) suppressed() bool {
	for _, suppression := range r.Suppressions {
		if suppression.Status != "" && suppression.Status != "accepted" {
			return false
		}
	}
	return len(r.Suppressions) > 0
}

// ruleOf finds a result's rule by its ID, in the driver or an extension, or else by its index.
func (run sarifRun) ruleOf(result sarifResult) sarifRule {
	id := cmp.Or(result.RuleID, result.Rule.ID)
	if id == "" {
		component := run.Tool.Driver
		if extension, known := at(run.Tool.Extensions, result.Rule.Component.Index); known {
			component = extension
		}
		rule, _ := at(component.Rules, cmp.Or(result.RuleIndex, result.Rule.Index))
		return rule
	}
	for _, component := range append([]sarifComponent{run.Tool.Driver}, run.Tool.Extensions...) {
		if i := slices.IndexFunc(component.Rules, func(rule sarifRule) bool { return rule.ID == id }); i >= 0 {
			return component.Rules[i]
		}
	}
	return sarifRule{ID: id}
}

func at[Item any](list []Item, index *int) (item Item, known bool) {
	if index == nil || *index < 0 || *index >= len(list) {
		return item, false
	}
	return list[*index], true
}

// pathOf follows relative bases. An absolute base is where the tool had the repository, and is left off.
func (run sarifRun) pathOf(location sarifArtifact) string {
	if listed, known := at(run.Artifacts, location.Index); known && location.URI == "" {
		location = listed.Location
	}
	whole := pathInURI(location.URI)
	for range len(run.Bases) {
		location = run.Bases[location.Base]
		prefix := pathInURI(location.URI)
		if prefix == "" || path.IsAbs(prefix) || path.IsAbs(whole) {
			break
		}
		whole = path.Join(prefix, whole)
	}
	return whole
}

// pathInURI also takes a plain path, which some tools write without escaping it.
func pathInURI(uri string) string {
	if parsed, err := url.Parse(uri); err == nil && parsed.Scheme == "file" {
		return parsed.Path
	}
	if unescaped, err := url.PathUnescape(uri); err == nil {
		return unescaped
	}
	return uri
}
