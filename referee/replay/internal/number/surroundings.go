package number

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	currencyPattern = `(?:\pL{0,3}\p{Sc}|\b(?:USD|EUR|GBP|CHF|JPY|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|RON|BRL|MXN|INR|ZAR|kr|Fr|Rs)\b\.?|zł|Kč)`
	// maybeCurrency may stand between a number and its sign or its brackets.
	maybeCurrency = ` ?` + currencyPattern + `? ?`
)

var (
	currency = regexp.MustCompile(currencyPattern)
	// A dash after a word, as in "SKU-5", or between words, as in "Rake - $5", is no sign.
	minusBefore  = regexp.MustCompile(`(?:(?:^|[^\pL\d-]|\b[A-Z]{3} )-|^- )(?:(?:\pL{0,3}\p{Sc}|[A-Z]{3}|kr\.?) ?)?$`)
	abbreviation = regexp.MustCompile(`^(?:[kKMB]|\s?(?:k|[mb]n|[万萬亿億千만억]\pL*|(?i:thousand|(?:m|b|tr)illi(?:on|ard)\pL*|mil|mill[oó]n\pL*|` +
		`mil[hj][oõãa]\pL+|mili[oa]\pL+|mio|mrd|mln|mld|tsd|tys|тыс|млн|млрд|lakhs?|crores?)))(?:$|[^\pL])`)
	withCents = regexp.MustCompile(`[.,]\d\d$`)
	bracketed = regexp.MustCompile(`^\s*\([^()\pL]+\)\s*$`)
)

// These look at the shape of a text, in which # stands for the digits.
var (
	// After money, m is no metre.
	abbreviatedMoney = regexp.MustCompile(`\p{Sc} ?# ?[mbKMBT](?:$|[^\pL²³])|# ?[KMB]\p{Sc}`)
	raisedBeside     = regexp.MustCompile(`#[.,]?[\p{No}⁻]|# [¼-¾⅐-⅞]|[¼-¾⅐-⅞] ?#`)
	centSign         = regexp.MustCompile(`# ?[¢￠]`)
	subunit          = regexp.MustCompile(`#(?:[pc]| ?(?i:cts?|cents?|centimes?|c[eé]ntimos?|centavos?|pence|øre|öre|paise|rappen))(?:$|[^\pL])|# p$|¢ ?#`)
	otherCurrency    = regexp.MustCompile(`[^\P{Sc}¢￠]`)
	minusAfter       = regexp.MustCompile(`#(?:-` + maybeCurrency + `| ?` + currencyPattern + `-) *$`)
	signAfter        = regexp.MustCompile(`#` + maybeCurrency + `(?:-` + maybeCurrency + `|CR|DR|Cr|Dr) *$`)
	// In "-,75 €" and "Fr. -.75" the dash may stand for no whole units.
	dashForZero = regexp.MustCompile(`-,#|(?:CHF|Fr\.?) ?-\.#|-\.# ?(?:CHF|Fr)`)
	inBrackets  = regexp.MustCompile(`\(` + maybeCurrency + `\.?#` + maybeCurrency + `\)`)
)

// surroundings are a number's digits with the text on either side.
type surroundings struct{ before, digits, after string }

func (s surroundings) shape() string {
	return strings.ReplaceAll(s.before, "#", "_") + "#" + strings.ReplaceAll(s.after, "#", "_")
}

// doubt says why the digits alone may not be the number that the text means.
func (s surroundings) doubt() error {
	if s.before == "" && s.after == "" {
		return nil
	}
	shape := s.shape()
	isMoney := withCents.MatchString(s.digits) || currency.MatchString(shape)
	switch {
	case abbreviation.MatchString(s.after), abbreviatedMoney.MatchString(shape):
		return errAbbreviated
	case raisedBeside.MatchString(shape):
		return errRaised
	case subunit.MatchString(shape), centSign.MatchString(shape) && otherCurrency.MatchString(shape):
		return errSubunit
	// Accounts write a loss as ($5.00), and shops a surcharge.
	case isMoney && inBrackets.MatchString(shape), dashForZero.MatchString(shape):
		return errSign
	case signAfter.MatchString(shape) && !s.hasMinusAfter():
		return errSign
	default:
		return nil
	}
}

// hasMinusAfter knows 5.00- from 5-, in which the dash may stand for no cents or for an open range.
func (s surroundings) hasMinusAfter() bool {
	return withCents.MatchString(s.digits) && minusAfter.MatchString(s.shape()) && !minusBefore.MatchString(s.before)
}

// applyTo gives the value of the digits its sign and its unit.
func (s surroundings) applyTo(value float64) float64 {
	if centSign.MatchString(s.shape()) {
		// Dividing would leave the noise of binary fractions.
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'f', -1, 64)+"e-2", 64)
	}
	if value != 0 && (minusBefore.MatchString(s.before) || s.hasMinusAfter()) {
		return -value
	}
	return value
}

// CheckList finds a text that only its neighbours make doubtful: (300) alone is a count, but beside 1,200 it may be a loss.
func CheckList(texts []string) (at int, err error) {
	at = slices.IndexFunc(texts, bracketed.MatchString)
	if at >= 0 && slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(text, "(") }) {
		return at, errSign
	}
	return 0, nil
}
