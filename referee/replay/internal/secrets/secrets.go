// Package secrets removes passwords, cookies and tokens from what an attempt reports.
package secrets

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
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

var (
	secretName = regexp.MustCompile(`(?i)pass|pwd|secret|token|otp|pin\b|key|code|auth|session`)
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

// Of returns the secrets that an account brings. More are added as the attempt meets them.
func Of(account models.Account) *Set {
	s := &Set{signedIn: len(account.Login)+len(account.StorageState.Cookies) > 0}
	for _, step := range account.Login {
		if secretName.MatchString(step.Selector) {
			s.AddPassword(step.Value)
		}
	}
	for name, value := range account.Headers {
		if secretName.MatchString(name) || len(value) >= shortestToken {
			s.AddHeader(value)
		}
	}
	if auth := account.BasicAuth; auth.Password != "" {
		s.AddPassword(auth.Password)
		s.AddPassword(base64.StdEncoding.EncodeToString([]byte(auth.Username + ":" + auth.Password)))
	}
	for _, cookie := range account.StorageState.Cookies {
		s.add(cookie.Value, shortestToken)
	}
	for _, origin := range account.StorageState.Origins {
		for _, item := range origin.LocalStorage {
			if secretName.MatchString(item.Name) || len(item.Value) >= shortestAnonymousToken {
				s.add(item.Value, shortestToken)
			}
		}
	}
	return s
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
	text = parameter.ReplaceAllString(s.replacer.Replace(text), "${1}"+Mask)
	return userinfo.ReplaceAllString(text, "${1}"+Mask+"@")
}
