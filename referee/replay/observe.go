package replay

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/replay/internal/boundary"
	"referee/referee/replay/internal/number"
)

// reading is an observation as it was read.
type reading struct {
	value     models.Value
	structure string
	in        frame
}

type observedItems struct {
	Count int `json:"count"`
	Items []struct {
		Text     string `json:"text"`
		Language string `json:"lang"`
		Password bool   `json:"password"`
	} `json:"items"`
	Structure string `json:"structure"`
}

// maxObserved bounds the text of one observation, which is stored with every attempt.
const maxObserved = 256 << 10

func (a *attempt) observeEarly(ctx context.Context, step models.Step) error {
	return a.persist(ctx, step, func(bool) error {
		read, err := a.read(ctx, step.Name)
		if err == nil {
			a.early[step.Name] = read
		}
		return err
	})
}

// readRemaining returns every observation that can be read, and what is in the way of the first that cannot.
func (a *attempt) readRemaining(ctx context.Context) (readings map[string]reading, obstacle, err error) {
	readings = maps.Clone(a.early)
	for _, name := range slices.Sorted(maps.Keys(a.job.Check.Observe)) {
		if _, done := readings[name]; done {
			continue
		}
		read, err := a.read(ctx, name)
		if stopped, known := stopOf(err); known && stopped.selector != "" {
			obstacle = cmp.Or(obstacle, err)
		} else if err != nil {
			return nil, nil, err
		} else {
			readings[name] = read
		}
	}
	return readings, obstacle, nil
}

func (a *attempt) read(ctx context.Context, name string) (reading, error) {
	observation := a.job.Check.Observe[name]
	found, at, err := runOn[observedItems](ctx, a, observation.Selector, "observe",
		arguments{Name: name, As: observation.As, Attribute: observation.Attribute})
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

func (a *attempt) valueOf(observation models.Observation, found observedItems) (models.Value, error) {
	unreadable := func(message string) error {
		return &stop{result: models.ResultBlocked, cause: models.CauseUnreadable, message: message, selector: observation.Selector, passing: true}
	}
	var texts []string
	var numbers []float64
	size := 0
	for _, item := range found.Items {
		if size += len(item.Text) + 1; size > maxObserved {
			return models.Value{}, unreadable(fmt.Sprintf("%s holds more than %d KiB of text; narrow the selector", observation.Selector, maxObserved>>10))
		}
		if item.Password {
			a.secrets.AddPassword(item.Text)
		}
		texts = append(texts, item.Text)
		if observation.As != models.AsNumber && observation.As != models.AsNumbers {
			continue
		}
		read, err := number.Parse(item.Text, item.Language, a.setup.Locale)
		if err != nil {
			return models.Value{}, unreadable(fmt.Sprintf("the text %.200q of %s %v", strings.Join(strings.Fields(item.Text), " "), observation.Selector, err))
		}
		numbers = append(numbers, read)
	}
	switch observation.As {
	case models.AsCount:
		return models.Number(float64(found.Count)), nil
	case models.AsVisible:
		return models.Bool(found.Count > 0), nil
	case models.AsTexts:
		return models.Texts(texts...), nil
	case models.AsNumbers:
		return models.Numbers(numbers...), nil
	case models.AsNumber:
		return models.Number(numbers[0]), nil
	default:
		return models.Text(texts[0]), nil
	}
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

// findBrokenImages looks through the frames of the tab in use. A frame that goes away meanwhile has nothing to show.
func (a *attempt) findBrokenImages(ctx context.Context) []string {
	if !a.job.WatchImages {
		return nil
	}
	var failed, broken []string
	for _, r := range a.timedRequests() {
		if r.Type == "Image" && (r.Status >= http.StatusBadRequest || (r.Failure != "" && r.Failure != aborted)) {
			failed = append(failed, r.URL)
		}
	}
	current := a.watch.tab()
	for _, in := range a.watch.frames() {
		if in.tab == current {
			found, _ := runIn[[]string](ctx, a, in, "the page", "brokenImages", arguments{Failed: failed})
			broken = append(broken, found...)
		}
	}
	return broken
}

// imageSignals leaves out the images that we refused ourselves, and the counting pixels that were never meant to show.
func (a *attempt) imageSignals(latest []string) []models.Signal {
	broken := slices.Concat(a.brokenImages, latest)
	if len(broken) == 0 {
		return nil
	}
	skipped := map[string]bool{}
	for _, r := range a.timedRequests() {
		skipped[r.URL] = r.Status == http.StatusNoContent
	}
	refused := a.proxy.Refused()
	var signals []models.Signal
	for _, address := range broken {
		if address = clip(address); !skipped[address] && !slices.Contains(refused, boundary.Endpoint(address)) && len(signals) < 2*maxSignals {
			skipped[address] = true
			signals = append(signals, models.Signal{Kind: models.SignalBrokenImage, Text: address, URL: address, ThirdParty: a.job.IsThirdParty(address)})
		}
	}
	return signals
}
