package models

import "regexp"

var slugPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,62}$`)

// CheckSlug says why the text cannot name a project in addresses and commands, if it cannot.
func CheckSlug(slug string) error {
	if !slugPattern.MatchString(slug) {
		return Errorf(ErrInvalid, "%q cannot name a project; use up to 63 lower-case letters, digits, - and _, as in garden-shop", slug)
	}
	return nil
}
