package views

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

func capitalized(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// sentence dresses an error's message for a page.
func sentence(message string) string {
	return capitalized(strings.TrimSuffix(message, ".")) + "."
}

// counted writes a count with a noun that takes an s in the plural.
func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}

func times(count int) string {
	if count == 1 {
		return "once"
	}
	return counted(count, "time")
}

func ago(then, now time.Time) string {
	const day = 24 * time.Hour
	switch age := now.Sub(then); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return counted(int(age/time.Minute), "minute") + " ago"
	case age < day:
		return counted(int(age/time.Hour), "hour") + " ago"
	case age < 30*day:
		return counted(int(age/day), "day") + " ago"
	default:
		return then.UTC().Format("2 Jan 2006")
	}
}

func duration(milliseconds int64) string {
	if milliseconds < 1000 {
		return fmt.Sprintf("%d ms", milliseconds)
	}
	return fmt.Sprintf("%.1f s", float64(milliseconds)/1000)
}

// shellQuoted makes text one word of a POSIX shell command.
func shellQuoted(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
