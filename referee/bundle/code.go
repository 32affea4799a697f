package bundle

import (
	"math"
	"slices"
	"strings"

	"referee/models"
)

// CodeEntry is one code-review finding of a file.
type CodeEntry struct {
	Finding models.CodeFinding
	// Line is where the finding starts in the file.
	Line int
	// Err is a *models.Error that lists every fault of the finding.
	Err error
}

const invalidCode = "the finding is not valid"

// ReadCode reads code-review findings in Referee's own format, in any form that Read takes. An empty list is no fault.
func ReadCode(data []byte) ([]CodeEntry, error) {
	found, err := documents(data)
	var entries []CodeEntry
	for _, document := range found {
		switch {
		case document.err != nil:
			unread := faults{list: []models.Fault{document.fault()}}
			entries = append(entries, CodeEntry{Line: document.fault().Line, Err: unread.err(invalidCode)})
		case document.root.shape == shapeList:
			for _, root := range document.root.children {
				entries = append(entries, readCodeEntry(root))
			}
		default:
			entries = append(entries, readCodeEntry(document.root))
		}
	}
	if err == nil && len(found) == 0 {
		err = models.Errorf(models.ErrInvalid, "the input is empty; give SARIF, or findings in JSON or YAML, or [] for none")
	}
	return entries, err
}

func readCodeEntry(root *node) CodeEntry {
	r := &reader{}
	entry := CodeEntry{Line: root.line}
	if v := r.root(root); root.shape != shapeMapping {
		v.fail("a finding is a mapping with a title, a path and a line, but this is %s", root.shape)
	} else if v.screen() {
		// The finder's own confidence, rank and severity are accepted, and change nothing.
		o := v.object("title", "path", "line", "snippet", "pattern", "factors", "source", "description", "confidence", "rank", "severity")
		entry.Finding = models.CodeFinding{
			Title:       strings.Join(strings.Fields(o.get("title").required("a few words on what is wrong")), " "),
			Path:        o.get("path").required("a path in the repository, such as store/user.go"),
			Line:        o.get("line").whole(0, 0, math.MaxInt32),
			Snippet:     o.get("snippet").str(),
			Pattern:     readKnownName(o.get("pattern"), "pattern", patternNames()),
			Factors:     oneOrEach(o.get("factors"), func(v value) string { return readKnownName(v, "factor", factorNames()) }),
			Source:      readSource(o.get("source")),
			Description: o.get("description").str(),
		}
	}
	entry.Err = r.err(invalidCode)
	return entry
}

func readKnownName(v value, kind string, known []string) string {
	name := strings.ToLower(v.trimmed())
	if name != "" && !slices.Contains(known, name) {
		v.fail("%s is no %s; %s", excerpt(name), kind, suggest(name, known))
	}
	return name
}

func patternNames() (names []string) {
	for _, pattern := range (models.Review{}).Patterns() {
		names = append(names, pattern.Name)
	}
	return names
}

func factorNames() (names []string) {
	for _, factor := range (models.Review{}).AllFactors() {
		names = append(names, factor.Name)
	}
	return names
}

func readReview(v value) models.Review {
	o := v.object("threshold", "bases", "factors")
	review := models.Review{Bases: readNumbers(o.get("bases"), patternNames(), 0), Factors: readNumbers(o.get("factors"), factorNames(), -1)}
	if threshold := o.get("threshold"); threshold.present() {
		review.Threshold = new(threshold.number(0, 0, 1))
	}
	return review
}

func readNumbers(v value, names []string, least float64) map[string]float64 {
	o := v.object(names...)
	var numbers map[string]float64
	for _, name := range names {
		if given := o.get(name); given.present() {
			if numbers == nil {
				numbers = map[string]float64{}
			}
			numbers[name] = given.number(0, least, 1)
		}
	}
	return numbers
}
