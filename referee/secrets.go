package referee

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"referee/models"
)

// secret is one secret of a project.
type secret struct {
	// field is the path to it in the project file.
	field string
	// name knows it again in a later version, in which lists may be in another order.
	name  string
	value string
	mask  string
	// sentTo are the addresses that get to see it.
	sentTo []string
}

// maskSecrets returns the project as it may be shown, and whether it had any secret.
func maskSecrets(project models.Project) (masked models.Project, found bool) {
	masked = replaceSecrets(project, func(s secret) string {
		found = true
		return s.mask
	})
	return masked, found
}

func (s secret) isMasked() bool { return strings.HasSuffix(s.value, models.Masked) }

func hasMasks(project models.Project) (found bool) {
	replaceSecrets(project, func(s secret) string {
		found = found || s.isMasked()
		return s.value
	})
	return found
}

// restoreSecrets fills in the masks of a project from the stored one. A secret is never taken along to a new address,
// or whoever may edit a project could read its secrets by having them sent to a server of their own.
func restoreSecrets(project, stored models.Project) (models.Project, error) {
	known := map[string]secret{}
	replaceSecrets(stored, func(s secret) string {
		known[s.name] = s
		return s.value
	})
	var faults []models.Fault
	restored := replaceSecrets(project, func(s secret) string {
		if !s.isMasked() {
			return s.value
		}
		kept, found := known[s.name]
		switch {
		case !found:
			faults = append(faults, models.Fault{Field: s.field, Message: "is masked, but no secret is stored for it: give the real value"})
		case slices.ContainsFunc(s.sentTo, func(address string) bool { return !slices.Contains(kept.sentTo, address) }):
			faults = append(faults, models.Fault{Field: s.field, Message: "would be sent to a new address: give the real value again"})
		}
		return kept.value
	})
	if len(faults) > 0 {
		return models.Project{}, &models.Error{Kind: models.ErrInvalid, Message: "the stored secrets cannot be kept", Faults: faults}
	}
	return restored, nil
}

// secretWalk visits the secrets of a project. It is the one list of what is secret.
type secretWalk struct {
	replace func(secret) string
	seen    map[string]int
}

// replaceSecrets returns a copy of the project in which each secret is what replace returns for it.
func replaceSecrets(project models.Project, replace func(secret) string) models.Project {
	walk := secretWalk{replace: replace, seen: map[string]int{}}
	project.Accounts = maps.Clone(project.Accounts)
	for _, name := range slices.Sorted(maps.Keys(project.Accounts)) {
		project.Accounts[name] = walk.account("accounts."+name, project.Accounts[name], project.FirstPartyOrigins())
	}
	walk.visit(&project.Jira.Token, secret{field: "jira.token", name: "jira", sentTo: []string{strings.TrimRight(project.Jira.URL, "/")}})
	walk.visit(&project.Jira.WebhookSecret, secret{field: "jira.webhook_secret", name: "jira webhook"})
	project.Notify = slices.Clone(project.Notify)
	for i := range project.Notify {
		channel, field := &project.Notify[i], fmt.Sprintf("notify[%d]", i+1)
		mask := maskAddress(channel.Slack)
		walk.visit(&channel.Slack, secret{field: field + ".slack", name: "slack " + mask, mask: mask})
		walk.visit(&channel.Secret, secret{field: field + ".secret", name: "webhook " + channel.Webhook})
	}
	return project
}

func (w secretWalk) visit(value *string, s secret) {
	if *value == "" {
		return
	}
	w.seen[s.name]++
	s.name, s.value = fmt.Sprintf("%s #%d", s.name, w.seen[s.name]), *value
	if s.mask == "" {
		s.mask = models.Masked
	}
	*value = w.replace(s)
}

func (w secretWalk) account(path string, account models.Account, origins []string) models.Account {
	visit := func(value *string, field, name, mask string) {
		w.visit(value, secret{field: path + "." + field, name: path + " " + name, mask: mask, sentTo: origins})
	}
	account.Login = slices.Clone(account.Login)
	for i := range account.Login {
		step, field := &account.Login[i], fmt.Sprintf("login[%d]", i+1)
		visit(&step.Value, field+".value", "value "+step.Selector, "")
		// A link that signs in by itself carries its token after the path.
		if end := strings.IndexAny(step.URL, "?#"); end >= 0 {
			visit(&step.URL, field+".url", "link "+step.URL[:end], step.URL[:end+1]+models.Masked)
		}
	}
	account.Headers = maps.Clone(account.Headers)
	for _, name := range slices.Sorted(maps.Keys(account.Headers)) {
		value := account.Headers[name]
		visit(&value, "headers."+name, "header "+name, "")
		account.Headers[name] = value
	}
	visit(&account.BasicAuth.Password, "basic_auth.password", "password", "")

	state := &account.StorageState
	state.Cookies, state.Origins = slices.Clone(state.Cookies), slices.Clone(state.Origins)
	for i := range state.Cookies {
		cookie := &state.Cookies[i]
		visit(&cookie.Value, fmt.Sprintf("storage_state.cookies[%d].value", i+1), "cookie "+cookie.Domain+cookie.Path+" "+cookie.Name, "")
	}
	for i := range state.Origins {
		origin := &state.Origins[i]
		origin.LocalStorage = slices.Clone(origin.LocalStorage)
		for j := range origin.LocalStorage {
			item := &origin.LocalStorage[j]
			visit(&item.Value, fmt.Sprintf("storage_state.origins[%d].localStorage[%d].value", i+1, j+1), "item "+origin.Origin+" "+item.Name, "")
		}
	}
	return account
}

// maskAddress hides an address that is itself a secret. A short digest tells two of them apart.
func maskAddress(address string) string {
	if strings.HasSuffix(address, models.Masked) {
		return address
	}
	digest := sha256.Sum256([]byte(address))
	return fmt.Sprintf("%s/%x/%s", models.Origin(address), digest[:3], models.Masked)
}
