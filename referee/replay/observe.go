package replay

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"referee/models"
	"referee/referee/replay/internal/date"
	"referee/referee/replay/internal/number"
)

// reading is an observation as it was read.
type reading struct {
	value     models.Value
	structure string
	in        frame
}

// observedItems is the answer of the page script's observe.
type observedItems struct {
	Count int            `json:"count"`
	Items []observedItem `json:"items"`
	// Calendars has one for each language of the items. Month names that those lack are looked up in OtherCalendars.
	Calendars      map[string]date.Calendar `json:"calendars"`
	OtherCalendars []date.Calendar          `json:"otherCalendars"`
	Structure      string                   `json:"structure"`
	// NeedsScrolling is set if scrolling may show more: what fades in, or the rows of a virtual list.
	NeedsScrolling bool `json:"needsScrolling"`
}

// observedItem is what was read of one match.
type observedItem struct {
	Text     string     `json:"text"`
	Language string     `json:"lang"`
	Password bool       `json:"password"`
	Truth    bool       `json:"truth"`
	Box      models.Box `json:"box"`
}

// maxObserved bounds the text of one observation, which is stored with every attempt.
const maxObserved = 256 << 10

func (a *attempt) read(ctx context.Context, name string) (reading, error) {
	observation := a.job.Check.Observe[name]
	found, at, err := a.observeWhole(ctx, name, observation)
	var value models.Value
	if err == nil {
		value, err = a.valueOf(observation, found)
	}
	if stopped, known := stopOf(err); known && stopped.selector != "" {
		stopped.message = "cannot observe " + name + ": " + stopped.message
	}
	if err != nil {
		return reading{}, err
	}
	return reading{value: value, structure: found.Structure, in: at.frame()}, nil
}

// observeWhole scrolls for as long as the page script expects to see more by it.
func (a *attempt) observeWhole(ctx context.Context, name string, observation models.Observation) (observedItems, place, error) {
	// What fades in may hold more that does.
	const mostRounds = 4
	how, err := howToRead(name, observation, a.job.Project)
	if err != nil {
		return observedItems{}, nil, err
	}
	scroll := how
	scroll.Again = true
	for range mostRounds {
		found, at, err := runOn[observedItems](ctx, a, observation.Selector, "observe", how)
		if err != nil {
			return found, at, err
		}
		if !found.NeedsScrolling {
			return found, at, nil
		}
		began := time.Now()
		if _, _, err := runOn[struct{}](ctx, a, observation.Selector, "observe", scroll); err != nil {
			return found, at, err
		}
		// The page has set off new work, and our scrolling must not count against its time to settle.
		a.calm.limit = a.calm.limit.Add(time.Since(began))
		if err := a.settle(ctx); err != nil {
			return found, at, err
		}
	}
	return observedItems{}, nil, unreadable(observation, "%s shows something else each time that the page is scrolled through", observation.Selector)
}

func unreadable(observation models.Observation, format string, args ...any) error {
	return &stop{
		result: models.ResultBlocked, cause: models.CauseUnreadable, message: fmt.Sprintf(format, args...), selector: observation.Selector, passing: true,
	}
}

// howToRead gives the arguments of the page script's observe.
func howToRead(name string, observation models.Observation, project models.Project) (arguments, error) {
	matcher, err := matcherOf(observation, project)
	return arguments{Name: name, As: observation.As, Matches: observation.As.Spec().Matches, Attribute: observation.Attribute, Matcher: matcher}, err
}

// valueOf makes a value of the page script's answer.
func (a *attempt) valueOf(observation models.Observation, found observedItems) (models.Value, error) {
	if len(found.Items) == 0 && observation.As.Spec().Matches != models.MatchesAny {
		return models.Value{}, unreadable(observation, "%s has no match that shows without scrolling", observation.Selector)
	}
	size := 0
	for _, item := range found.Items {
		if size += len(item.Text) + 1; size > maxObserved {
			return models.Value{}, unreadable(observation, "%s holds more than %d KiB of text; narrow the selector", observation.Selector, maxObserved>>10)
		}
		if item.Password {
			a.secrets.AddPassword(item.Text)
		}
	}
	value, fault := found.value(observation.As, a.setup.Locale)
	if fault != nil {
		return models.Value{}, unreadable(observation, "the text %.200q of %s %v", strings.Join(strings.Fields(fault.text), " "), observation.Selector, fault.reason)
	}
	return value, nil
}

// unreadableText is a text that gives no value. The reason completes the sentence "The text …".
type unreadableText struct {
	text   string
	reason error
}

// value has a case for each row of READINGS in js/readings.js, and for js/matchers.js.
func (found observedItems) value(as models.Reading, locale string) (models.Value, *unreadableText) {
	//exhaustive:enforce
	switch as {
	case models.AsText, models.AsValue, models.AsExpect:
		return models.Text(found.Items[0].Text), nil
	case models.AsTexts:
		return models.Texts(found.texts()...), nil
	case models.AsNumber:
		numbers, fault := found.numbers(locale)
		return models.Number(numbers[0]), fault
	case models.AsNumbers:
		numbers, fault := found.numbers(locale)
		return models.Numbers(numbers...), fault
	case models.AsDates:
		return found.dates()
	case models.AsCount:
		return models.Number(float64(found.Count)), nil
	case models.AsVisible, models.AsAppeared:
		return models.Bool(found.Count > 0), nil
	case models.AsEnabled, models.AsChecked:
		return models.Bool(found.Items[0].Truth), nil
	case models.AsBox:
		return models.BoxValue(found.Items[0].Box), nil
	default:
		return models.Value{}, &unreadableText{reason: fmt.Errorf("cannot be read as %s", as)}
	}
}

func (found observedItems) texts() []string {
	texts := make([]string, len(found.Items))
	for i, item := range found.Items {
		texts[i] = item.Text
	}
	return texts
}

func (found observedItems) numbers(locale string) ([]float64, *unreadableText) {
	numbers := make([]float64, len(found.Items))
	for i, item := range found.Items {
		var err error
		if numbers[i], err = number.Parse(item.Text, item.Language, locale); err != nil {
			return numbers, &unreadableText{item.Text, err}
		}
	}
	if at, err := number.CheckList(found.texts()); err != nil {
		return numbers, &unreadableText{found.Items[at].Text, err}
	}
	return numbers, nil
}

func (found observedItems) dates() (models.Value, *unreadableText) {
	list := date.NewList(found.OtherCalendars)
	dates := make([]string, len(found.Items))
	for i, item := range found.Items {
		var err error
		if dates[i], err = list.Parse(item.Text, found.Calendars[item.Language]); err != nil {
			return models.Value{}, &unreadableText{item.Text, err}
		}
	}
	return models.Texts(dates...), nil
}

func structureOf(readings map[string]reading) string {
	if len(readings) == 0 {
		return ""
	}
	// The names of the observations are the finder's choice, and no part of the page.
	var structures []string
	for _, read := range readings {
		structures = append(structures, read.structure)
	}
	slices.Sort(structures)
	sum := sha256.Sum256([]byte(strings.Join(slices.Compact(structures), "\n\n")))
	return hex.EncodeToString(sum[:8])
}
