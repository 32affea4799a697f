// Package secrets removes passwords, cookies and tokens from what an attempt reports.
package secrets

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"referee/models"
)

// Mask stands where a secret stood.
const Mask = "[secret]"

const (
	// Masking anything shorter would garble ordinary words and numbers.
	shortestPassword = 4
	shortestToken    = 8
	// A page's scripts also keep preferences in cookies. Those are shorter than this.
	shortestAnonymousToken = 16
	maxSecrets             = 1000
)

const fieldName = `[\w.%\[\]-]*(?:pass|pwd|secret|token|csrf|api_?key|session_?id)[\w.%\[\]-]*`

// mayNameSecret spares most of a page's texts and styles the patterns, which are slow.
func mayNameSecret(text string) bool {
	lower := strings.ToLower(text)
	return slices.ContainsFunc([]string{"pass", "pwd", "secret", "token", "csrf", "key", "jwt", "session", "signature"}, func(word string) bool {
		return strings.Contains(lower, word)
	})
}

var (
	secretName = regexp.MustCompile(`(?i)pass|pwd|secret|token|otp|pin\b|key|code|auth|session`)
	tokenName  = regexp.MustCompile(`(?i)(password|secret|token|api_?key|jwt|session_?id)$`)
	likeToken  = regexp.MustCompile(`^[\w.+/=~-]{32,}$`)
	webToken   = regexp.MustCompile(`^eyJ[\w-]+\.[\w-]+\.[\w-]*$`)
	jsonField  = regexp.MustCompile(`(?i)("[\w.-]*(?:password|secret|token|api_?key|jwt|session_?id)"\s*:\s*")(?:[^"\\]|\\.)+`)
	formField  = regexp.MustCompile(`(?i)((?:^|&)` + fieldName + `=)[^&\s]+`)
	formPart   = regexp.MustCompile(`(?i)(; name="` + fieldName + `"\r\n\r\n)[^\r]+`)
	parameter  = regexp.MustCompile(`(?i)([?&#;][\w.-]*(?:password|passwd|pwd|secret|token|api_?key|signature|session_?id)=)[^&#\s"']+`)
	userinfo   = regexp.MustCompile(`(://[^/\s:@]+:)[^/\s@]+@`)
)

// Set is the secrets of one attempt. It is safe for concurrent use.
type Set struct {
	mu       sync.Mutex
	signedIn bool
	forms    []string
	replacer *strings.Replacer
}

// Of returns the secrets with which a project reaches its site. More are added as the attempt meets them.
func Of(project models.Project) *Set {
	s := &Set{}
	s.addGate(project.Headers, project.BasicAuth)
	if proxy, err := url.Parse(project.Proxy.URL); err == nil {
		password, _ := proxy.User.Password()
		s.addGate(nil, models.BasicAuth{Username: proxy.User.Username(), Password: password})
	}
	return s
}

func (s *Set) addGate(headers map[string]string, auth models.BasicAuth) {
	for name, value := range headers {
		if secretName.MatchString(name) || len(value) >= shortestToken {
			s.AddHeader(value)
		}
	}
	if auth.Password != "" {
		s.AddPassword(auth.Password)
		s.AddPassword(base64.StdEncoding.EncodeToString([]byte(auth.Username + ":" + auth.Password)))
	}
}

// AddHeaders adds those of a step's headers that are secrets by their name.
func (s *Set) AddHeaders(headers map[string]string) {
	for name, value := range headers {
		if secretName.MatchString(name) {
			s.AddHeader(value)
		}
	}
}

// AddAccount adds the secrets that an account brings.
func (s *Set) AddAccount(account models.Account) {
	s.signedIn = s.signedIn || len(account.Login)+len(account.StorageState.Cookies) > 0
	for _, step := range account.Login {
		if secretName.MatchString(step.Selector) {
			s.AddPassword(step.Value)
		}
		s.addTokensIn(step.Body, s.addToken)
	}
	s.addGate(account.Headers, account.BasicAuth)
	s.AddSession(account.StorageState)
	for _, origin := range account.StorageState.Origins {
		for _, item := range origin.LocalStorage {
			if secretName.MatchString(item.Name) || len(item.Value) >= shortestAnonymousToken {
				s.add(item.Value, shortestToken)
			}
		}
	}
}

// AddSession adds the cookies of a stored session, and what looks like a token in its storage. The rest of that is
// the site's data, which an observation may well be about.
func (s *Set) AddSession(state models.StorageState) {
	for _, cookie := range state.Cookies {
		s.add(cookie.Value, shortestToken)
	}
	for _, origin := range state.Origins {
		for _, item := range origin.LocalStorage {
			s.addToken(item.Name, item.Value)
			s.addTokensIn(item.Value, s.addToken)
		}
		for _, database := range origin.IndexedDB {
			for _, store := range database.Stores {
				for _, record := range store.Records {
					s.addTokensIn(fmt.Sprintf("[%s,%s]", cmp.Or(string(record.Key), "0"), cmp.Or(string(record.Value), string(record.ValueEncoded))), s.addToken)
				}
			}
		}
	}
}

// AddStored adds the tokens in the storage of a page at any later time. By then a long word may be the id of a record, so
// only a name or the shape of a JWT makes one a token.
func (s *Set) AddStored(items []models.StoredItem) {
	add := func(name, value string) {
		if tokenName.MatchString(name) || webToken.MatchString(value) {
			s.add(value, shortestToken)
		}
	}
	for _, item := range items {
		add(item.Name, item.Value)
		s.addTokensIn(item.Value, add)
	}
}

// addTokensIn takes each text in some JSON for the value of the text before it.
func (s *Set) addTokensIn(encoded string, add func(name, value string)) {
	tokens := json.NewDecoder(strings.NewReader(encoded))
	var name string
	for token, err := tokens.Token(); err == nil; token, err = tokens.Token() {
		// Playwright writes a field as {"k": name, "v": value}.
		if text, is := token.(string); is && text != "v" {
			add(name, text)
			name = text
		}
	}
}

func (s *Set) addToken(name, value string) {
	if tokenName.MatchString(name) || likeToken.MatchString(value) {
		s.add(value, shortestToken)
	}
}

// AddPassword adds what was typed into a password field.
func (s *Set) AddPassword(value string) { s.add(value, shortestPassword) }

// AddHeader adds the value of a header such as Authorization, with and without its scheme.
func (s *Set) AddHeader(value string) {
	s.add(value, shortestPassword)
	if _, credential, found := strings.Cut(value, " "); found {
		s.add(credential, shortestToken)
	}
}

// AddCookie adds the value of a cookie that could be a token.
func (s *Set) AddCookie(value string, httpOnly bool) {
	if httpOnly || s.signedIn {
		s.add(value, shortestToken)
	} else {
		s.add(value, shortestAnonymousToken)
	}
}

func (s *Set) add(secret string, shortest int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(secret) < shortest || len(s.forms) >= maxSecrets || slices.Contains(s.forms, secret) {
		return
	}
	quoted, _ := json.Marshal(secret)
	inQuery := url.QueryEscape(secret)
	s.forms = append(s.forms, secret, inQuery, strings.ReplaceAll(inQuery, "+", "%20"), url.PathEscape(secret),
		strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(secret), string(quoted[1:len(quoted)-1]),
		// Browsers escape fewer characters than Go does.
		strings.NewReplacer("%2A", "*", "~", "%7E").Replace(inQuery),
		strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*").Replace(inQuery))
	s.replacer = nil
}

// Remove masks the known secrets in a text, and the parts of URLs that are secrets by their name.
func (s *Set) Remove(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.replacer == nil {
		// The longest goes first, so that a secret that holds another leaves nothing behind.
		slices.SortFunc(s.forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
		var pairs []string
		for _, form := range s.forms {
			pairs = append(pairs, form, Mask)
		}
		s.replacer = strings.NewReplacer(pairs...)
	}
	if text = s.replacer.Replace(text); mayNameSecret(text) {
		text = parameter.ReplaceAllString(text, "${1}"+Mask)
	}
	return userinfo.ReplaceAllString(text, "${1}"+Mask+"@")
}
