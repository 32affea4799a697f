package number

import (
	"errors"
	"math"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

func readable() map[string]float64 {
	return map[string]float64{
		"$1,299.00": 1299, "1.299,00 €": 1299, "1\u00a0299,00 kr": 1299, "1 299kr": 1299, "Rs1 299": 1299, "CHF 1'299.50": 1299.5, "1’250": 1250,
		"₹1,29,999": 129999, "1,234,567": 1234567, "1.234.567": 1234567, "12,5 %": 12.5, "0.125": 0.125, "0,125": 0.125, "1234,567": 1234.567,
		"1,299": 1299, "1.299": 1.299, "$.99": 0.99, "12,- €": 12, "Total: 7.": 7, "3 items left": 3, "5kg": 5, "99Kč": 99, "007": 7,
		"−5": -5, "-$5.50": -5.5, "$-5": -5, "- $5": -5, "Discount: -5 €": -5, "-CHF 5": -5, "-0.00": 0, "SKU-5": 5, "Rake - $5": 5,
		"$12\n.99": 12.99, "12,\n99 €": 12.99, "\u200f١٬٢٩٩٫٥٠": 1299.5, "１，２９９円": 1299,
		"75¢": 0.75, "2.9 ¢": 0.029, ",75 €": 0.75, "-.75": -0.75, "5.00-": -5, "1.299,50- €": -1299.5, "€ 5,00-": -5, "12.–": 12, "3-pack": 3,
		"$5 - Rake": 5, "Reviews (12)": 12, "(4.5)": 4.5, "(-$5.00)": -5, "(+$5.00)": 5, "$12⁹⁹": 12.99, "1.299⁹⁹ €": 1299.99, "12€99": 12.99,
		"12 m²": 12, "$12/m²": 12, "5 m": 5, "5 km": 5, "3 pcs": 3, "2 miles": 2, "Order #12": 12, "5 millimetres": 5, "$5 Books": 5,
	}
}

func unreadable() map[string]error {
	return map[string]error{
		"": errNone, "Call us": errNone, "$5 – $9": errSeveral, "2 for $10": errSeveral, "2 10": errSeveral, "2\n100": errSeveral,
		"1 2345": errSeveral, "2024-01-15": errSeveral, "1e5": errSeveral, "1.2.2024": errMalformed, "1,23,4": errMalformed,
		"1,299'000": errMalformed, "1.2k": errAbbreviated, "$5M": errAbbreviated,
		"$5m": errAbbreviated, "1,2 Mio. €": errAbbreviated, "3 million": errAbbreviated, "3万円": errAbbreviated, "12 k€": errAbbreviated,
		"75p": errSubunit, "75 ct": errSubunit, "99 cents": errSubunit, "$0.75¢": errSubunit,
		"($5.00)": errSign, "Express ($5)": errSign, "(1,299.00)": errSign, "5-": errSign, "5.00 -": errSign, "5.00 CR": errSign, "–,75 €": errSign,
		"10²": errRaised, "10¹²": errRaised, "$12¹": errRaised, "$12.50¹²": errRaised, "1½": errRaised, "1 ½ kg": errRaised,
	}
}

func TestParse(t *testing.T) {
	for text, want := range readable() {
		if got, err := Parse(text, "en"); got != want || err != nil {
			t.Errorf("%q gave %v and %v, want %v", text, got, err, want)
		}
	}
	for text, want := range unreadable() {
		if got, err := Parse(text, "en"); !errors.Is(err, want) {
			t.Errorf("%q gave %v and %v, want the error that it %v", text, got, err, want)
		}
	}
}

func TestBracketsAmongPlainNumbersMayBeALoss(t *testing.T) {
	if at, err := CheckList([]string{"1,200", "(300)"}); at != 1 || !errors.Is(err, errSign) {
		t.Errorf("got %d and %v", at, err)
	}
	if _, err := CheckList([]string{"(12)", "(300)"}); err != nil {
		t.Errorf("counts gave %v", err)
	}
}

func TestThePagesLanguageComesBeforeTheLocale(t *testing.T) {
	for languages, want := range map[[2]string]float64{
		{"de", "en-US"}: 1299, {"en", "de-DE"}: 1.299, {"", "de-DE"}: 1299, {"no such", "pt-BR"}: 1299, {"de-CH", "de-DE"}: 1.299,
	} {
		if got, err := Parse("1.299", languages[:]...); got != want || err != nil {
			t.Errorf("in %v, got %v and %v, want %v", languages, got, err, want)
		}
	}
}

func FuzzParseAnyText(f *testing.F) {
	for text := range readable() {
		f.Add(text)
	}
	for text := range unreadable() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got, err := Parse(text, "en"); err == nil && (math.IsNaN(got) || math.IsInf(got, 0)) {
			t.Errorf("%q gave %v", text, got)
		}
	})
}

func FuzzParseWhatALocaleWrites(f *testing.F) {
	for _, cents := range []int32{0, 5, -129900, 100000, 1234567890} {
		f.Add(cents)
	}
	f.Fuzz(func(t *testing.T, cents int32) {
		for _, locale := range []string{"en", "de", "fr", "sv", "de-CH", "en-IN", "ar-EG", "bn", "pt-BR"} {
			printer := message.NewPrinter(language.MustParse(locale))
			for text, want := range map[string]float64{printer.Sprintf("%.2f", float64(cents)/100): float64(cents) / 100, printer.Sprintf("%d", cents): float64(cents)} {
				if got, err := Parse(text, locale); got != want || err != nil {
					t.Errorf("%q in %s gave %v and %v, want %v", text, locale, got, err, want)
				}
			}
		}
	})
}
