package date

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// A time has minutes, or else a word after its hour that makes it one.
	withMinutes = regexp.MustCompile(`(\d{1,2})(?::| ?h ?|[時时시] ?)(\d\d)(?::\d\d(?:[.,]\d+)?)?`)
	// With a point it might be a price, so it must follow the date at once.
	withPoint = regexp.MustCompile(`\|[ ,.]*(?:(?:at|um|om|kl\.?|klo|ore) )?(\d{1,2})\.(\d\d)(?:\.\d\d)?(?: uhr| ?[ap]\.?m\.?)?$`)
	hourAlone = regexp.MustCompile(`\b(\d{1,2})() ?(?:[ap]\.? ?m\b|uhr\b)`)
	halfOfDay = regexp.MustCompile(`\d ?([ap])\.? ?m\b`)
	inWords   = regexp.MustCompile(`\b(?:morning|afternoon|evening|night|noon|midnight)\b|晚上|凌晨|中午`)
	// A zone's name is left alone: it changes with the season, while the clock on the wall stays the same.
	offset = regexp.MustCompile(`^ ?(?:z\b|(?:gmt|utc) ?[+-]\d{1,2}(?::?\d\d)?\b|[+-]\d\d:?\d\d\b|gmt\b|utc\b)`)
	digit  = regexp.MustCompile(`\d`)
)

// parseTime reads what is left of a text, in which | stands for the date. It returns "THH:MM", or "" if there is no time.
func parseTime(rest string, own Calendar) (clock, zone string, err error) {
	for _, pattern := range []*regexp.Regexp{withMinutes, withPoint, hourAlone} {
		at := pattern.FindStringSubmatchIndex(rest)
		if at == nil {
			continue
		}
		after := strings.TrimLeft(rest[at[1]:], " apm.")
		zone = offset.FindString(after)
		// In "8:00-09:00" the second time only looks like an offset.
		if strings.HasPrefix(zone, "-") && strings.Count(rest[at[0]:at[1]], ":") < 2 {
			zone = ""
		}
		if digit.MatchString(rest[:at[0]] + after[len(zone):]) {
			return "", "", errMore
		}
		hour, err := hourOfDay(whole(rest[at[2]:at[3]]), rest, own)
		if err != nil {
			return "", "", err
		}
		minute := whole(cmp.Or(rest[at[4]:at[5]], "0"))
		if minute > 59 {
			return "", "", errImpossible
		}
		return fmt.Sprintf("T%02d:%02d", hour, minute), strings.TrimSpace(zone), nil
	}
	if digit.MatchString(rest) {
		return "", "", errMore
	}
	return "", "", nil
}

func hasWord(text, word string) bool {
	before, after, found := strings.Cut(text, word)
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return found && word != "" && !unicode.Is(unicode.Latin, last) && !unicode.IsLetter(next)
}

func hourOfDay(hour int, text string, own Calendar) (int, error) {
	half := ""
	if found := halfOfDay.FindStringSubmatch(text); found != nil {
		half = found[1]
	}
	for name, word := range map[string]string{"a": normal(own.AM), "p": normal(own.PM)} {
		// In German, "am" also comes before the date.
		if word != name+"m" && hasWord(text, word) {
			half = name
		}
	}
	switch {
	case hour > 23, half == "a" && hour > 12:
		return 0, errImpossible
	case half == "" && hour <= 12 && inWords.MatchString(text):
		return 0, errHalf
	case half == "a":
		return hour % 12, nil
	case half == "p":
		return hour%12 + 12, nil
	default:
		return hour, nil
	}
}
