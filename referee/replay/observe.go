package replay

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"referee/models"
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

func (a *attempt) read(ctx context.Context, name string) (reading, error) {
	observation := a.job.Check.Observe[name]
	found, at, err := runOn[observedItems](ctx, a, observation.Selector, "observe", howToRead(name, observation))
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

// howToRead gives the arguments of the page script's observe.
func howToRead(name string, observation models.Observation) arguments {
	return arguments{Name: name, As: observation.As, Matches: observation.As.Spec().Matches, Attribute: observation.Attribute}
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
