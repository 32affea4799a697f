// Package number reads numbers as people write them, and refuses what it would have to guess at.
package number

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Each error completes the sentence "The text …".
var (
	errNone        = errors.New("holds no number")
	errSeveral     = errors.New("holds several numbers")
	errMalformed   = errors.New("holds digits that do not make one number")
	errAbbreviated = errors.New("holds a rounded number, such as 1.2k")
)

var (
	// A space groups digits only before exactly three of them: "2 10" is two numbers.
	figure = regexp.MustCompile(`\b\d{1,3}(?: \d{3})+(?:[.,]\d+)?\b|\d+(?:[.,']\d+)*`)
	// Prices are often laid out with their cents in a box of their own.
	splitCents = regexp.MustCompile(`(\d)(?:\n([.,])\n?|([.,])\n)(\d\d)\b`)
	// A dash after a word, as in "SKU-5", or between words, as in "Rake - $5", is no sign.
	minusBefore  = regexp.MustCompile(`(?:(?:^|[^\pL\d-]|\b[A-Z]{3} )-|^- )(?:(?:\pL{0,3}\p{Sc}|[A-Z]{3}|kr\.?) ?)?$`)
	pointBefore  = regexp.MustCompile(`(?:^|[\s\p{Sc}-])\.$`)
	abbreviation = regexp.MustCompile(`^(?:[kKMB]|bn)(?:$|[^\pL\p{Sc}])`)
	groupings    = regexp.MustCompile(`^(?:\d+|[1-9]\d{0,2}(?:_\d{3})+|[1-9]\d?(?:_\d\d)+_\d{3})$`)
)

// Parse reads the one number in a text. A line break parts numbers, where a space may only group digits.
// The first of the languages that is known settles whether 1.299 is near one or above a thousand.
func Parse(text string, languages ...string) (float64, error) {
	text = splitCents.ReplaceAllString(strings.Map(plain, text), "$1$2$3$4")
	found := figure.FindAllStringIndex(text, 2)
	if len(found) == 0 {
		return 0, errNone
	}
	if len(found) > 1 {
		if digits, at := spaceGrouped(text); digits != "" {
			found = [][]int{{at, at + len(digits)}}
		} else {
			return 0, errSeveral
		}
	}
	before, digits, after := text[:found[0][0]], text[found[0][0]:found[0][1]], text[found[0][1]:]
	if abbreviation.MatchString(after) {
		return 0, errAbbreviated
	}
	if pointBefore.MatchString(before) {
		before, digits = strings.TrimSuffix(before, "."), "0."+digits
	}
	value, err := valueOf(digits, languages)
	if value != 0 && minusBefore.MatchString(strings.TrimLeft(strings.ReplaceAll(before, "\n", " "), " ")) {
		value = -value
	}
	return value, err
}

var touchingItsUnit = regexp.MustCompile(`^(\D*)(\d{1,3}(?: \d{3})+(?:[.,]\d+)?)\D*$`)

// spaceGrouped finds a number such as the one in "1 299kr", whose letters hide its edges from figure.
func spaceGrouped(text string) (digits string, at int) {
	if match := touchingItsUnit.FindStringSubmatch(text); match != nil {
		return match[2], len(match[1])
	}
	return "", 0
}

func valueOf(digits string, languages []string) (float64, error) {
	whole, fraction := digits, "0"
	if at := strings.LastIndexAny(digits, ".,"); at >= 0 && isDecimalMark(digits, at, languages) {
		whole, fraction = digits[:at], digits[at+1:]
	}
	if at := strings.IndexAny(whole, ".,' "); at >= 0 {
		whole = strings.ReplaceAll(whole, whole[at:at+1], "_")
	}
	if !groupings.MatchString(whole) {
		return 0, errMalformed
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(whole, "_", "")+"."+fraction, 64)
	if err != nil || math.IsInf(value, 0) {
		return 0, errMalformed
	}
	return value, nil
}

// isDecimalMark decides on the last point or comma of the digits.
func isDecimalMark(digits string, at int, languages []string) bool {
	whole, mark, rest := digits[:at], digits[at:at+1], digits[at+1:]
	switch {
	case strings.Contains(whole, mark):
		return false
	case len(rest) != 3 || len(whole) > 3 || whole[0] == '0':
		return true
	default:
		return mark == decimalMark(languages)
	}
}

func decimalMark(languages []string) string {
	for _, name := range languages {
		if tag, err := language.Parse(name); err == nil && tag != language.Und {
			if strings.Contains(message.NewPrinter(tag).Sprintf("%.1f", 1.5), ",") {
				return ","
			}
			break
		}
	}
	return "."
}

// plain maps the many digits, spaces, dashes and separators of Unicode to ASCII, and drops marks of direction.
func plain(char rune) rune {
	switch {
	case char <= unicode.MaxASCII:
		return char
	case unicode.IsDigit(char):
		// Unicode lays out every set of digits as a run that starts at its zero.
		zero := char
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (char-zero)%10
	case unicode.IsSpace(char):
		return ' '
	case unicode.Is(unicode.Cf, char):
		return -1
	case strings.ContainsRune("−–‑‒－", char):
		return '-'
	case strings.ContainsRune("’ʼ٬", char):
		return '\''
	case strings.ContainsRune("٫．", char):
		return '.'
	case char == '，':
		return ','
	default:
		return char
	}
}
