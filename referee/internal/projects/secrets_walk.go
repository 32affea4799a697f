package projects

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"referee/models"
)

// secretWalk visits the secrets of a project. It is the one list of what is secret.
type secretWalk struct {
	replace func(secret) string
	seen    map[string]int
	// field and name start those of each secret in this part of the project.
	field, name string
	seenBy      audience
}

// replaceSecrets returns a copy of the project in which each secret is what replace returns for it.
func replaceSecrets(project models.Project, replace func(secret) string) models.Project {
	walk := secretWalk{replace: replace, seen: map[string]int{}}
	walk.to(sentTo(models.Origin(project.Proxy.URL))).proxy(&project.Proxy.URL)

	// The project's own secrets also go to each environment that has none in their place.
	sharedWith := func(inherits func(models.Environment) bool) secretWalk {
		return walk.to(sharedAudience(project, inherits))
	}
	sharedWith(func(e models.Environment) bool { return e.Headers == nil }).headers(&project.Headers)
	sharedWith(func(e models.Environment) bool { return e.BasicAuth == nil }).visit(&project.BasicAuth.Password, "basic_auth.password", "password")
	sharedWith(func(models.Environment) bool { return true }).within("health", "health").link(&project.Health.URL)
	sharedWith(func(e models.Environment) bool { return e.Accounts == nil }).accounts(&project.Accounts)
	project.Environments = maps.Clone(project.Environments)
	for _, name := range slices.Sorted(maps.Keys(project.Environments)) {
		environment := project.Environments[name]
		own := walk.to(environmentAudience(project, environment)).within("environments."+name, "environment "+name)
		project.Environments[name] = own.environment(environment)
	}

	walk.to(sentTo(project.Tracker.URL)).visit(&project.Tracker.Token, "tracker.token", "tracker")
	walk.visit(&project.Tracker.WebhookSecret, "tracker.webhook_secret", "tracker webhook")
	walk.to(sentTo(strings.TrimRight(project.Jira.URL, "/"))).visit(&project.Jira.Token, "jira.token", "jira")
	walk.visit(&project.Jira.WebhookSecret, "jira.webhook_secret", "jira webhook")
	for field, channel := range cloned(&project.Notify, "notify") {
		mask := maskAddress(channel.Slack)
		walk.visitWithMask(&channel.Slack, field+".slack", "slack "+mask, mask)
		mask = maskQuery(channel.Webhook)
		if mask != channel.Webhook || strings.HasSuffix(mask, models.Masked) {
			walk.visitWithMask(&channel.Webhook, field+".webhook", "webhook address "+mask, mask)
		}
		walk.visit(&channel.Secret, field+".secret", "webhook "+mask)
	}
	return project
}

// cloned replaces a list with a copy, and yields the path of each item and a pointer to it.
func cloned[T any](list *[]T, field string) iter.Seq2[string, *T] {
	*list = slices.Clone(*list)
	return func(yield func(string, *T) bool) {
		for i := range *list {
			if !yield(fmt.Sprintf("%s[%d]", field, i+1), &(*list)[i]) {
				return
			}
		}
	}
}

func (w secretWalk) to(seenBy audience) secretWalk {
	w.seenBy = seenBy
	return w
}

func (w secretWalk) within(field string, names ...string) secretWalk {
	w.field += field + "."
	w.name += fmt.Sprintf("%q ", names)
	return w
}

func (w secretWalk) visit(value *string, field, name string) {
	w.visitWithMask(value, field, name, models.Masked)
}

func (w secretWalk) visitWithMask(value *string, field, name, mask string) {
	if *value == "" {
		return
	}
	name = w.name + name
	w.seen[name]++
	*value = w.replace(secret{field: w.field + field, name: fmt.Sprintf("%s #%d", name, w.seen[name]), value: *value, mask: mask, seenBy: w.seenBy})
}

// proxy visits the password in a proxy's address. Where there is none, the user name is the key.
func (w secretWalk) proxy(address *string) {
	scheme, rest, _ := strings.Cut(*address, "://")
	end := strings.LastIndex(rest, "@")
	if end < 0 {
		return
	}
	user, password, _ := strings.Cut(rest[:end], ":")
	if password == "" {
		tail := rest[len(user):]
		w.visit(&user, "proxy.url", "proxy key")
		*address = scheme + "://" + user + tail
		return
	}
	w.visit(&password, "proxy.url", "proxy password")
	*address = scheme + "://" + user + ":" + password + rest[end:]
}

// link visits what follows the path of an address, where a token may be.
func (w secretWalk) link(address *string) {
	if path := withoutQuery(*address); path != *address {
		w.visitWithMask(address, "url", "link "+path, (*address)[:len(path)+1]+models.Masked)
	}
}

func withoutQuery(address string) string {
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		return address[:end]
	}
	return address
}

func (w secretWalk) headers(headers *map[string]string) {
	*headers = maps.Clone(*headers)
	for _, name := range slices.Sorted(maps.Keys(*headers)) {
		value := (*headers)[name]
		w.visit(&value, "headers."+name, "header "+name)
		(*headers)[name] = value
	}
}

func (w secretWalk) environment(environment models.Environment) models.Environment {
	w.headers(&environment.Headers)
	if environment.BasicAuth != nil {
		environment.BasicAuth = new(*environment.BasicAuth)
		w.visit(&environment.BasicAuth.Password, "basic_auth.password", "password")
	}
	w.accounts(&environment.Accounts)
	return environment
}

func (w secretWalk) accounts(accounts *map[string]models.Account) {
	*accounts = maps.Clone(*accounts)
	for _, name := range slices.Sorted(maps.Keys(*accounts)) {
		(*accounts)[name] = w.within("accounts."+name, "account "+name).account((*accounts)[name])
	}
}

func (w secretWalk) account(account models.Account) models.Account {
	for field, step := range cloned(&account.Login, "login") {
		// A secret stays with its field or its address: elsewhere the site might publish it.
		in := w.within(field, step.Selector, withoutQuery(step.URL))
		in.visit(&step.Value, "value", "value")
		in.link(&step.URL)
		in.headers(&step.Headers)
		in.visit(&step.Body, "body", "body")
	}
	w.headers(&account.Headers)
	w.visit(&account.BasicAuth.Password, "basic_auth.password", "password")
	for field, cookie := range cloned(&account.StorageState.Cookies, "storage_state.cookies") {
		w.within(field, cookie.Domain, cookie.Path, cookie.Name).visit(&cookie.Value, "value", "cookie")
	}
	for field, origin := range cloned(&account.StorageState.Origins, "storage_state.origins") {
		w.within(field, origin.Origin).storage(origin)
	}
	return account
}

func (w secretWalk) storage(origin *models.OriginStorage) {
	for field, item := range cloned(&origin.LocalStorage, "localStorage") {
		w.visit(&item.Value, field+".value", "item "+item.Name)
	}
	for field, database := range cloned(&origin.IndexedDB, "indexedDB") {
		for field, store := range cloned(&database.Stores, field+".stores") {
			for field, record := range cloned(&store.Records, field+".records") {
				in := w.within(field, database.Name, store.Name)
				in.visitJSON(&record.Key, "key")
				in.visitJSON(&record.KeyEncoded, "keyEncoded")
				in.visitJSON(&record.Value, "value")
				in.visitJSON(&record.ValueEncoded, "valueEncoded")
			}
		}
	}
}

// visitJSON visits a value of any shape. Its mask is a JSON string.
func (w secretWalk) visitJSON(value *json.RawMessage, field string) {
	if len(*value) == 0 {
		return
	}
	quotedMask := strconv.Quote(models.Masked)
	text := string(*value)
	if text == quotedMask {
		text = models.Masked
	}
	if w.visit(&text, field, field); text == models.Masked {
		text = quotedMask
	}
	*value = json.RawMessage(text)
}

// maskAddress hides an address that is itself a secret. A short digest tells two of them apart.
func maskAddress(address string) string {
	if strings.HasSuffix(address, models.Masked) {
		return address
	}
	digest := sha256.Sum256([]byte(address))
	return fmt.Sprintf("%s/%x/%s", models.Origin(address), digest[:3], models.Masked)
}

// maskQuery is maskAddress for one whose query alone may be a secret.
func maskQuery(address string) string {
	path := withoutQuery(address)
	if path == address || strings.HasSuffix(address, models.Masked) {
		return address
	}
	digest := sha256.Sum256([]byte(address))
	return fmt.Sprintf("%s?%x/%s", path, digest[:3], models.Masked)
}
