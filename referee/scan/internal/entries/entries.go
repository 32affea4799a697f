// Package entries has what a scan enters in forms: plain values that get past validation, and awkward ones.
package entries

import (
	"cmp"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"referee/models"
	"referee/referee/internal/inventory"
	"referee/referee/scan/internal/caution"
)

// Awkward is a value that programs often get wrong, though people enter it. It is meant for a free text, or for a number.
type Awkward struct {
	Name, Value string
	IsNumber    bool
}

// Brackets is the awkward text that finds the most, since it is bad syntax in nearly every language.
var Brackets = Awkward{Name: "quotes and brackets", Value: `[O'Neil "<b>(%\`}

// Awkwards lists them, the most telling first.
func Awkwards() []Awkward {
	return []Awkward{
		Brackets,
		{Name: "zero", Value: "0", IsNumber: true},
		{Name: "nothing"},
		{Name: "a negative number", Value: "-1", IsNumber: true},
		{Name: "other scripts", Value: "Zoë 東京 مرحبا 🙂"},
		{Name: "an odd number", Value: "7", IsNumber: true},
		{Name: "a very long text", Value: strings.TrimSpace(strings.Repeat("very long ", 200))},
		{Name: "a fraction", Value: "0.1", IsNumber: true},
		{Name: "spaces", Value: "   "},
		{Name: "no number", IsNumber: true},
		{Name: "a huge number", Value: "99999999999", IsNumber: true},
	}
}

// Fits reports whether a field is one for this value. A field with a format of its own keeps its plain value, so that
// the form still gets past validation.
func (a Awkward) Fits(field inventory.Control) bool {
	if field.Type != inventory.Field || a.IsNumber != IsNumber(field) {
		return false
	}
	return a.IsNumber || field.Pattern == "" && slices.Contains([]string{"text", "search", "textarea"}, field.Input) && !purposeOf(field).hasFormat
}

// For cuts the value to the field's length, as typing would.
func (a Awkward) For(field inventory.Control) string {
	if letters := []rune(a.Value); field.MaxLength > 0 && len(letters) > field.MaxLength {
		return string(letters[:field.MaxLength])
	}
	return a.Value
}

// purpose is what a field is for, as its words tell.
type purpose struct {
	words  *regexp.Regexp
	values []string
	// hasFormat is set where a site would refuse anything else.
	hasFormat bool
}

func isFor(words string, hasFormat bool, values ...string) purpose {
	return purpose{regexp.MustCompile(` (?:` + words + `) `), values, hasFormat}
}

const (
	anEmail = "email"
	aNumber = "3"
)

// The first that fits counts. The card is the one that payment services take for tests, and no host has the address.
var purposes = []purpose{
	isFor(`e ?mail`, true, anEmail),
	isFor(`password`, true, "Plain-value-42"),
	isFor(`url|website|homepage`, true, "https://example.invalid/"),
	isFor(`tel|phone|telephone|mobile`, true, "2025550123", "202-555-0123", "+12025550123"),
	isFor(`zip|post ?code|postal|plz`, true, "12345", "SW1A 1AA", "1234"),
	isFor(`cvc|cvv|csc|security code`, true, "123"),
	isFor(`exp|expiry|expiration`, true, "12/39", "12/2039", "12", "2039"),
	isFor(`(?:card|cc) (?:number|no)|credit card`, true, "4242424242424242", "4242 4242 4242 4242"),
	isFor(`quantity|qty|amount|price|count`, false, aNumber),
	isFor(`age`, true, "30"),
	isFor(`year`, true, "2020"),
	isFor(`(?:first|given) ?name`, false, "Plain"),
	isFor(`(?:last|family|sur) ?name`, false, "Visitor"),
	isFor(`full ?name|your name|card ?holder|name on card`, false, "Plain Visitor"),
	isFor(`street|address`, false, "1 Main Street"),
	isFor(`city|town`, false, "Springfield"),
	isFor(`country`, false, "United States", "US"),
	isFor(`search|query|filter|q`, false, "a", "test"),
}

// purposeOf goes by the label before the markup, whose classes may name anything.
func purposeOf(field inventory.Control) purpose {
	for _, words := range []string{caution.Words(field.Input), caution.Words(field.Name), caution.Words(field.Marks)} {
		if i := slices.IndexFunc(purposes, func(p purpose) bool { return p.words.MatchString(words) }); i >= 0 {
			return purposes[i]
		}
	}
	return purpose{}
}

// IsNumber reports whether a field takes a number.
func IsNumber(field inventory.Control) bool {
	return field.Input == "number" || field.Input == "text" && slices.Contains(purposeOf(field).values, aNumber)
}

// Maker makes up plain values. The same seed gives the same ones.
type Maker struct {
	random *rand.Rand
	email  string
}

// NewMaker returns one for a seed.
func NewMaker(seed int) *Maker { return &Maker{random: rand.New(rand.NewPCG(uint64(seed), 0))} }

const (
	letters    = "bcdfghjklmnpqrstvwxz"
	wordLength = 12
)

// Word matches those that a maker makes up.
var Word = regexp.MustCompile(`[` + letters + `]{` + strconv.Itoa(wordLength) + `}`)

func (m *Maker) word() string {
	word := make([]byte, wordLength)
	for i := range word {
		word[i] = letters[m.random.IntN(len(letters))]
	}
	return string(word)
}

// Fresh gives each name a word that no seed has given.
func Fresh(names models.Fresh) models.Values {
	maker, values := NewMaker(rand.Int()), models.Values{}
	for name := range names {
		values[name] = models.Text(maker.word())
	}
	return values
}

// NextForm begins a form. Its fields for an address all get the same one, since the second is a confirmation.
func (m *Maker) NextForm() { m.email = m.word() + "@example.com" }

// Plain returns a value that the field is likely to take.
func (m *Maker) Plain(field inventory.Control) string {
	if value, isPicked := pickedValue(field); isPicked {
		return value
	}
	candidates := slices.Clone(purposeOf(field).values)
	switch {
	case slices.Contains(candidates, anEmail):
		return m.email
	case field.Input == "number":
		return numberWithin(field, candidates)
	}
	// A placeholder that fits the pattern is an example.
	candidates = append(candidates, m.word(), field.Placeholder, "12345", "123456", "1234", "ABC123", "AB")
	pattern, _ := regexp.Compile(`^(?:` + cmp.Or(field.Pattern, `.+`) + `)$`) // One that only JavaScript reads is not checked.
	for _, value := range candidates {
		length := utf8.RuneCountInString(value)
		if length >= max(field.MinLength, 1) && length <= cmp.Or(field.MaxLength, length) && (pattern == nil || pattern.MatchString(value)) {
			return value
		}
	}
	return Awkward{Value: candidates[0] + strings.Repeat(" and more", (field.MinLength+8)/9)}.For(field)
}

// pickedValue is for the fields that a browser gives a picker. Their values compare as texts.
func pickedValue(field inventory.Control) (value string, isPicked bool) {
	day := time.Date(time.Now().Year()+1, time.June, 15, 10, 30, 0, 0, time.UTC)
	if strings.Contains(caution.Words(field.Name+" "+field.Marks), " birth") {
		day = day.AddDate(-31, 0, 0)
	}
	value, isPicked = map[string]string{
		"date": day.Format(time.DateOnly), "datetime-local": day.Format("2006-01-02T15:04"), "month": day.Format("2006-01"),
		"week": day.Format("2006") + "-W24", "time": day.Format("15:04"), "color": "#336699", "range": cmp.Or(field.Max, "100"),
	}[field.Input]
	if field.Input != "range" {
		value = min(max(value, field.Min), cmp.Or(field.Max, value))
	}
	return value, isPicked
}

func numberWithin(field inventory.Control, candidates []string) string {
	value := aNumber
	if len(candidates) > 0 && strings.Trim(candidates[0], "0123456789") == "" {
		value = candidates[0]
	}
	number, _ := strconv.ParseFloat(value, 64)
	if least, err := strconv.ParseFloat(field.Min, 64); err == nil && number < least {
		return field.Min
	}
	if most, err := strconv.ParseFloat(field.Max, 64); err == nil && number > most {
		return field.Max
	}
	return value
}

// OtherSort returns digits for letters and letters for digits, since a field may rightly take only one of the two.
func OtherSort(value string) string {
	if strings.Trim(value, "0123456789") == "" {
		return "Plain"
	}
	return "12345"
}
