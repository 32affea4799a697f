package models

import (
	"net/url"
	"strconv"
)

// FindingPath is where the server serves a finding's page.
func FindingPath(id int64) string { return "/findings/" + strconv.FormatInt(id, 10) }

// EvidencePath is where the server serves a finding's evidence file.
func EvidencePath(findingID int64, key string) string {
	return (&url.URL{Path: FindingPath(findingID) + "/evidence/" + key}).EscapedPath()
}

// ParseFindingID reads a finding's ID from a path. Text that is no ID names a finding that is not found.
func ParseFindingID(text string) (int64, error) {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, Errorf(ErrNotFound, "there is no finding %q; findings are known by their numbers", text)
	}
	return id, nil
}
