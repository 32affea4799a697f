package models

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
)

var originInText = regexp.MustCompile(`(?i)https?://(\[[0-9a-f:.]+\]|[\w.-]+)(:[0-9]+)?`)

// mover returns a function that moves the addresses in a text to another site. The origins of the two pair up in order.
func (p Project) mover(to Project) func(text string) string {
	ours, theirs, moved := p.FirstPartyOrigins(), to.FirstPartyOrigins(), map[string]string{}
	for i, origin := range ours[:min(len(ours), len(theirs))] {
		if i == 0 || !slices.Contains(theirs, origin) {
			moved[origin] = theirs[i]
		}
	}
	return func(text string) string {
		return originInText.ReplaceAllStringFunc(text, func(origin string) string { return cmp.Or(moved[Origin(origin)], origin) })
	}
}

func movedAccounts(accounts map[string]Account, move func(string) string) map[string]Account {
	accounts = maps.Clone(accounts)
	for name, account := range accounts {
		account.Login = slices.Clone(account.Login)
		for i, step := range account.Login {
			account.Login[i].URL = move(step.URL)
		}
		accounts[name] = account
	}
	return accounts
}

// Moved returns the check as it is replayed on another site. Its absolute addresses move too, in steps and conditions alike.
func (c Check) Moved(from, to Project) (moved Check, err error) {
	written, err := json.Marshal(c)
	if err != nil {
		return Check{}, err
	}
	if err := json.Unmarshal([]byte(from.mover(to)(string(written))), &moved); err != nil {
		return Check{}, err
	}
	moved.Environment, moved.Bundle.Setup.BaseURL = to.Site().Environment, to.Site().BaseURL
	return moved, nil
}
