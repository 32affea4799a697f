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
	errRaised      = errors.New("holds a fraction, an exponent or a footnote mark beside its number")
	errSubunit     = errors.New("may be an amount in cents or pence")
	errSign        = errors.New("may or may not be negative")
)

var (
	// A space groups digits only before exactly three of them: "2 10" is two numbers.
	figure = regexp.MustCompile(`\b\d{1,3}(?: \d{3})+(?:[.,]\d+)?\b|\d+(?:[.,']\d+)*`)
	// Prices are often laid out with their cents in a box of their own.
	splitCents = regexp.MustCompile(`(\d)(?:\n([.,])\n?|([.,])\n)(\d\d)\b`)
	// Others raise them, as in $12⁹⁹, or put the currency between, as in 12€99.
	centsApart  = regexp.MustCompile(`^(\D*)(\d+(?:[.,' ]\d{3})*)(?:[.,]?([⁰¹²³⁴-⁹]{2})|€(\d\d))(\PN*)$`)
	lowered     = strings.NewReplacer("⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9")
	pointBefore = regexp.MustCompile(`(?:^|[\s\p{Sc}(+-])[.,]$`)
	groupings   = regexp.MustCompile(`^(?:\d+|[1-9]\d{0,2}(?:_\d{3})+|[1-9]\d?(?:_\d\d)+_\d{3})$`)
)

// Parse reads the one number in a text. A line break parts numbers, where a space may only group digits.
// The first of the languages that is known settles whether 1.299 is near one or above a thousand.
func Parse(text string, languages ...string) (float64, error) {
	text = joinCents(ASCII(text))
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
	around := surroundings{
		before: strings.TrimLeft(strings.ReplaceAll(before, "\n", " "), " "), digits: digits, after: strings.ReplaceAll(after, "\n", " "),
	}
	if err := around.doubt(); err != nil {
		return 0, err
	}
	if pointBefore.MatchString(around.before) {
		around.before, digits = around.before[:len(around.before)-1], "0."+digits
	}
	value, err := valueOf(digits, languages)
	if err != nil {
		return 0, err
	}
	return around.applyTo(value), nil
}

// joinCents writes a price whose cents stand apart with a decimal mark.
func joinCents(text string) string {
	text = splitCents.ReplaceAllString(text, "$1$2$3$4")
	parts := centsApart.FindStringSubmatch(text)
	if parts == nil || !currency.MatchString(text) {
		return text
	}
	mark := "."
	if strings.Contains(parts[2], ".") {
		mark = ","
	}
	return parts[1] + parts[2] + mark + lowered.Replace(parts[3]) + parts[4] + parts[5]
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

// ASCII maps the many digits, spaces, dashes and separators of Unicode to ASCII, and drops marks of direction.
func ASCII(text string) string { return strings.Map(plain, text) }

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
