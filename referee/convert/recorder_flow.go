package convert

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"referee/models"
	"referee/referee/bundle"
)

// flow is a recording as the Recorder exports it in JSON.
type flow struct {
	Title             string  `json:"title"`
	Timeout           float64 `json:"timeout"`
	SelectorAttribute string  `json:"selectorAttribute"`
	// Steps are read one by one, so that a fault can name its step.
	Steps []json.RawMessage `json:"steps"`
}

// flowStep has the fields of every type of step.
type flowStep struct {
	Type    string  `json:"type"`
	Timeout float64 `json:"timeout"`
	Target  string  `json:"target"`
	Frame   []uint  `json:"frame"`
	// Selectors are alternatives for one element.
	Selectors []chain `json:"selectors"`

	URL        string  `json:"url"`
	Value      *string `json:"value"`
	Key        string  `json:"key"`
	Button     string  `json:"button"`
	DeviceType string  `json:"deviceType"`
	Duration   float64 `json:"duration"`
	OffsetX    float64 `json:"offsetX"`
	OffsetY    float64 `json:"offsetY"`
	X          float64 `json:"x"`
	Y          float64 `json:"y"`

	Width             int     `json:"width"`
	Height            int     `json:"height"`
	DeviceScaleFactor float64 `json:"deviceScaleFactor"`
	IsMobile          bool    `json:"isMobile"`
	HasTouch          bool    `json:"hasTouch"`

	// Download and Upload are in bytes a second.
	Download float64 `json:"download"`
	Upload   float64 `json:"upload"`
	Latency  float64 `json:"latency"`

	Operator   string                     `json:"operator"`
	Count      *uint16                    `json:"count"`
	Visible    *bool                      `json:"visible"`
	Attributes map[string]string          `json:"attributes"`
	Properties map[string]json.RawMessage `json:"properties"`
	Expression string                     `json:"expression"`
	Name       string                     `json:"name"`
}

// chain is a selector after those of its ancestors. One with no ancestors may be written as a bare string.
type chain []string

func (c *chain) UnmarshalJSON(data []byte) error {
	var only string
	if json.Unmarshal(data, &only) == nil {
		*c = chain{only}
		return nil
	}
	return json.Unmarshal(data, (*[]string)(c))
}

// hasPrefix reports whether the selector of the element itself, which is the last, starts so.
func (c chain) hasPrefix(prefix string) bool {
	return len(c) > 0 && strings.HasPrefix(c[len(c)-1], prefix)
}

func readFlow(file []byte) (flow, error) {
	const export = "in the Recorder, choose Export and then JSON"
	refuse := func(line int, format string, args ...any) (flow, error) {
		fault := models.Fault{Line: line, Message: fmt.Sprintf(format, args...)}
		return flow{}, &models.Error{Kind: models.ErrInvalid, Message: notImported, Faults: []models.Fault{fault}}
	}
	decoded, err := bundle.Text(file)
	text := []byte(decoded)
	if err != nil || !utf8.Valid(text) {
		return refuse(0, "the file is neither UTF-8 nor UTF-16; %s", export)
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return refuse(0, "the file is empty; %s", export)
	}
	var read flow
	err = json.Unmarshal(text, &read)
	if syntax, is := errors.AsType[*json.SyntaxError](err); is {
		return refuse(1+bytes.Count(text[:syntax.Offset], []byte("\n")), "the file is not JSON (%v); %s", err, export)
	}
	switch {
	case err != nil:
		return refuse(0, "the file is no Recorder flow, since %s; %s", misfit(err), export)
	case len(read.Steps) == 0:
		return refuse(0, "the file has no steps; %s", export)
	}
	return read, nil
}

// misfit says which value of well-formed JSON has the wrong type.
func misfit(err error) string {
	wrong, is := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !is:
		return err.Error()
	case wrong.Field == "":
		return "it is a JSON " + wrong.Value + ", not an object"
	default:
		return fmt.Sprintf("its %s cannot be a JSON %s", wrong.Field, wrong.Value)
	}
}
