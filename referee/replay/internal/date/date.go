// Package date reads dates as people write them, and refuses what it would have to guess at.
package date

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"referee/referee/replay/internal/number"
)

// Each error completes the sentence "The text …".
var (
	errNone       = errors.New("holds no date with a day, a month and a year of four digits")
	errMore       = errors.New("holds more numbers than one date and its time")
	errImpossible = errors.New("holds a day or a time that does not exist")
	errOrder      = errors.New("leaves open which is the day and which the month")
	errHalf       = errors.New("leaves open in which half of the day its time lies")
	errZones      = errors.New("is in another time zone than the dates before it")
)

// Calendar is how a language writes dates.
type Calendar struct {
	// Order has the letters d, m and y as they follow each other in a date of digits.
	Order string `json:"order"`
	// Months has the names of each month, from January.
	Months [][]string `json:"months"`
	AM     string     `json:"am"`
	PM     string     `json:"pm"`
}

// List reads dates that are shown together, and so must agree in their order and their time zone.
type List struct {
	others []Calendar
	zone   string
	// byLanguage is set once only the language has told day from month, and againstLanguage once a date has proved it wrong.
	byLanguage, againstLanguage bool
}

// NewList returns a list that looks in the other calendars for the months that a date's own language lacks.
func NewList(others []Calendar) *List { return &List{others: others} }

const (
	dayPattern   = `(?P<day>\d{1,2})(?:st|nd|rd|th|er|º|°|\.º|-?е)?`
	monthPattern = `(?P<month>[\pL\pM]{3,})`
	yearPattern  = `(?P<year>\d{4})`
	gap          = `[ .,/-]*(?:(?:of|del?) |d')?`
)

var (
	yearFirst = regexp.MustCompile(`\b(\d{4}) ?[-/.年년] ?(\d{1,2}) ?[-/.月월] ?(\d{1,2})`)
	yearLast  = regexp.MustCompile(`\b(\d{1,2})([-/.]) ?(\d{1,2})[-/.] ?(\d{4})`)
	withNames = []*regexp.Regexp{
		regexp.MustCompile(`\b` + dayPattern + gap + monthPattern + gap + yearPattern),
		regexp.MustCompile(monthPattern + gap + dayPattern + `[ .,/-]+` + yearPattern),
		regexp.MustCompile(`\b` + yearPattern + gap + monthPattern + gap + dayPattern),
	}
)

// day is a date as it was written, which may not exist.
type day struct{ year, month, day int }

// Parse returns the one date in a text as YYYY-MM-DD, with THH:MM if the text has a time.
func (l *List) Parse(text string, own Calendar) (string, error) {
	text = normal(text)
	found, at, err := l.findDay(text, own)
	if err != nil {
		return "", err
	}
	// Years outside this range belong to other calendars.
	date := time.Date(found.year, time.Month(found.month), found.day, 0, 0, 0, 0, time.UTC)
	if found.year < 1600 || found.year > 2400 || int(date.Month()) != found.month || date.Day() != found.day {
		return "", errImpossible
	}
	if after := text[at[1]:]; after != "" && unicode.IsDigit(rune(after[0])) {
		return "", errMore
	}
	clock, zone, err := parseTime(text[:at[0]]+" | "+text[at[1]:], own)
	if err != nil {
		return "", err
	}
	if zone != "" && l.zone != "" && zone != l.zone {
		return "", errZones
	}
	if zone != "" {
		l.zone = zone
	}
	return date.Format(time.DateOnly) + clock, nil
}

// findDay also returns where in the text the date starts and ends.
func (l *List) findDay(text string, own Calendar) (day, []int, error) {
	if parts := yearFirst.FindStringSubmatch(text); parts != nil {
		return day{whole(parts[1]), whole(parts[2]), whole(parts[3])}, yearFirst.FindStringIndex(text), nil
	}
	if parts := yearLast.FindStringSubmatch(text); parts != nil {
		found, err := l.inOrder(whole(parts[1]), whole(parts[3]), parts[2], own.Order)
		found.year = whole(parts[4])
		return found, yearLast.FindStringIndex(text), err
	}
	for _, pattern := range withNames {
		parts := pattern.FindStringSubmatch(text)
		if parts == nil {
			continue
		}
		part := func(name string) string { return parts[pattern.SubexpIndex(name)] }
		if month := l.monthCalled(part("month"), own); month != 0 {
			return day{whole(part("year")), month, whole(part("day"))}, pattern.FindStringIndex(text), nil
		}
	}
	return day{}, nil, errNone
}

// inOrder tells the day from the month in a date such as 03/04/2031.
func (l *List) inOrder(first, second int, separator, order string) (day, error) {
	dayFirst := order == "dmy"
	switch {
	case first == second:
	case first > 12 || second > 12:
		l.againstLanguage = l.againstLanguage || dayFirst != (first > 12)
		dayFirst = first > 12
	// Where the month comes first, hardly anyone writes points.
	case order == "dmy", order == "mdy" && separator != ".":
		l.byLanguage = true
	default:
		return day{}, errOrder
	}
	if l.byLanguage && l.againstLanguage {
		return day{}, errOrder
	}
	if dayFirst {
		return day{month: second, day: first}, nil
	}
	return day{month: first, day: second}, nil
}

// monthCalled returns 0 unless the word names exactly one month.
func (l *List) monthCalled(word string, own Calendar) int {
	isName := func(name string) bool { return strings.TrimSuffix(normal(name), ".") == word }
	isShortened := func(name string) bool { return len([]rune(word)) <= 4 && strings.HasPrefix(normal(name), word) }
	for _, lookup := range []struct {
		calendars []Calendar
		fits      func(string) bool
	}{{[]Calendar{own}, isName}, {[]Calendar{own}, isShortened}, {l.others, isName}} {
		var months []int
		for _, calendar := range lookup.calendars {
			for i, names := range calendar.Months {
				if slices.ContainsFunc(names, lookup.fits) && !slices.Contains(months, i+1) {
					months = append(months, i+1)
				}
			}
		}
		if len(months) == 1 {
			return months[0]
		}
	}
	return 0
}

func normal(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(number.ASCII(text))), " ")
}

// whole reads digits that a pattern has matched.
func whole(digits string) int {
	value, _ := strconv.Atoi(digits)
	return value
}
