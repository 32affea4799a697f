// Package bundle reads bundles and project files as people and agents write them, and says all that is wrong with them.
package bundle

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"referee/models"
	"referee/referee/condition"
)

const (
	invalidBundle = "the bundle is not valid"
	emptyBundle   = "the bundle has nothing to replay"
)

// Entry is one bundle of a file.
type Entry struct {
	// Bundle holds what could be read, even when Err is set.
	Bundle models.Bundle
	// Check is the bundle bound to its project. Only ReadFor sets it, and only when Err is nil.
	Check models.Check
	// Line is where the bundle starts in the file.
	Line int
	// Err is a *models.Error that lists every fault of the bundle.
	Err error
}

// Read reads one bundle, a list, JSON Lines or several YAML documents. A bad bundle spares the others:
// the error is only for input that holds no bundle at all.
func Read(data []byte) ([]Entry, error) {
	return read(data, func(*Entry, *faults) {})
}

// ReadFor is Read, and binds each bundle to the project. A bundle that names no source gets the default one.
func ReadFor(data []byte, project models.Project, defaultSource string) ([]Entry, error) {
	return read(data, func(entry *Entry, found *faults) {
		entry.Bundle.Source = cmp.Or(entry.Bundle.Source, defaultSource)
		if check := bind(entry.Bundle, project, found); len(found.list) == 0 {
			entry.Bundle, entry.Check = check.Bundle, check
		}
	})
}

// IsEmpty reports whether a bundle was refused for having no title, no steps, neither rule nor condition,
// or a step or an observation without its selector.
func IsEmpty(err error) bool {
	refusal, ok := errors.AsType[*models.Error](err)
	return ok && refusal.Message == emptyBundle
}

func (f *faults) bundleErr() error {
	if f.empty {
		return f.err(emptyBundle)
	}
	return f.err(invalidBundle)
}

func read(data []byte, finish func(*Entry, *faults)) ([]Entry, error) {
	found, err := documents(data)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, document := range found {
		switch {
		case document.err != nil:
			unread := faults{list: []models.Fault{document.fault()}}
			entries = append(entries, Entry{Line: document.fault().Line, Err: unread.bundleErr()})
		case len(entries)+len(document.root.children) > maxDocuments && document.root.shape == shapeList:
			return nil, errTooManyDocuments
		case document.root.shape == shapeList:
			for _, root := range document.root.children {
				entries = append(entries, readEntry(root, finish))
			}
		default:
			entry := readEntry(document.root, finish)
			if entry.Err != nil && document.suspect != nil {
				entry.Err = (&faults{list: []models.Fault{faultOf(document.suspect)}}).bundleErr()
			}
			entries = append(entries, entry)
		}
	}
	if len(entries) == 0 {
		return nil, models.Errorf(models.ErrInvalid, "the input holds no bundle; write one in JSON or YAML, with a title, steps, and a rule or a condition")
	}
	return entries, nil
}

func readEntry(root *node, finish func(*Entry, *faults)) Entry {
	r := &reader{}
	entry := Entry{Line: root.line}
	if v := r.root(root); root.shape != shapeMapping {
		v.fail("a bundle is a mapping with a title, steps, and a rule or a condition, but this is %s", root.shape)
	} else if v.screen() {
		entry.Bundle = readBundle(v)
		finish(&entry, &r.faults)
	}
	entry.Err = r.bundleErr()
	return entry
}

func readBundle(v value) models.Bundle {
	o := v.object("title", "source", "description", "setup", "steps", "script", "cleanup", "fresh", "observe", "condition", "rule", "observed",
		"confidence", "oracle", "severity")
	b := models.Bundle{
		Title:       readTitle(o.get("title")),
		Source:      readSource(o.get("source")),
		Description: o.get("description").str(),
		Setup:       readSetup(o.get("setup")),
		Cleanup:     readCleanup(o.get("cleanup")),
		Fresh:       readFresh(o.get("fresh")),
		Observe:     readObservations(o.get("observe"), ofBundle),
		Condition:   o.get("condition").trimmed(),
		Rule:        o.get("rule").word(),
		Observed:    named(o.get("observed"), readObserved),
		Claims: models.Claims{
			Confidence: o.get("confidence").raw(), Oracle: o.get("oracle").raw(), Severity: o.get("severity").raw(),
		},
	}
	b = withExpects(b, readScript(o.get("steps"), o.get("script")), &v.reader.faults)
	for i, key := range v.keys {
		if models.IsExtension(key.text) {
			if b.Extensions == nil {
				b.Extensions = map[string]json.RawMessage{}
			}
			b.Extensions[key.text] = v.children[i].appendJSON(nil, v.fill)
		}
	}
	checkEssentials(b, &v.reader.faults)
	checkSizes(b, &v.reader.faults)
	return b
}

// readTitle cuts one that no list could show. The report itself is kept as it came.
func readTitle(v value) string {
	title := strings.Join(strings.Fields(v.str()), " ")
	if utf8.RuneCountInString(title) > maxTitle {
		return fmt.Sprintf("%.*s…", maxTitle-1, title)
	}
	return title
}

func readSource(v value) string {
	// A source becomes part of a rule's id, which is indexed and shown everywhere.
	const longest = 200
	source := v.trimmed()
	if len(source) > longest || strings.ContainsFunc(source, unicode.IsControl) {
		v.fail("must be a name on one line, of at most %d bytes", longest)
	}
	return source
}

func readCleanup(v value) []models.Step {
	steps := readSteps(v)
	for i, step := range steps {
		if step.Action == models.ActionObserve {
			v.reader.add(item(v.field, i), "cleanup runs after the reading, and observes nothing; remove this step")
		}
	}
	return steps
}

func readFresh(v value) models.Fresh {
	return named(v, func(name string, v value) models.FreshKind {
		if err := condition.CheckName(name); err != nil {
			v.fail("%s", err)
		}
		if !v.present() {
			v.fail("has no kind; write word, email or number")
		}
		return oneOf(v, models.FreshWord, models.FreshEmail, models.FreshNumber)
	})
}

func checkEssentials(b models.Bundle, found *faults) {
	if b.Title == "" {
		found.addEmpty("title", "is missing; say in one line what is wrong")
	}
	// A refused line may have been the step or the expect that is missing.
	refused := found.within("script")
	if len(b.Steps) == 0 && !refused {
		found.addEmpty("steps", "there are none; list what to do, starting with a step such as goto /cart")
	}
	switch {
	case b.Condition == "" && b.Rule == "" && !found.within("rule") && !refused:
		found.addEmpty("condition", "is missing; say what should hold, end with an expect, or name a rule, as in rule: no-js-error")
	case b.Condition != "" && b.Rule != "":
		found.add("condition", "a bundle has a rule or a condition, not both; remove one")
	}
}
