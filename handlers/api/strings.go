package api

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"referee/models"
)

// decodeJSON reads a body as editors save it, with or without a byte order mark. An empty one leaves into as it is.
func decodeJSON[T any](body []byte, into *T) error {
	if body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff"))); len(body) == 0 {
		return nil
	}
	return json.Unmarshal(body, into)
}

// parseStrings reads a JSON object of strings key by key, so that it can name every fault and not only the first.
func parseStrings(body []byte, example string, fields map[string]*string) error {
	var given map[string]json.RawMessage
	if decodeJSON(body, &given) != nil {
		return models.Errorf(models.ErrInvalid, "the body is no JSON object; send one such as %s", example)
	}
	var faults []models.Fault
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if field, known := fields[key]; !known {
			faults = append(faults, models.Fault{Field: key, Message: "unknown key; use " + strings.Join(slices.Sorted(maps.Keys(fields)), ", ")})
		} else if json.Unmarshal(given[key], field) != nil {
			faults = append(faults, models.Fault{Field: key, Message: "must be a string"})
		}
	}
	if len(faults) > 0 {
		return badRequest(faults...)
	}
	return nil
}
