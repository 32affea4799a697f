package report

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// Plain makes text from a page or a file safe to print: it stays on one line, and whatever a terminal would obey
// is spelled out.
func Plain(text string) string {
	var plain strings.Builder
	for _, letter := range text {
		switch {
		case letter == '\n' || letter == '\r' || letter == '\t':
			plain.WriteByte(' ')
		case isCommand(letter):
			fmt.Fprintf(&plain, `\u%04x`, letter)
		default:
			plain.WriteRune(letter)
		}
	}
	return plain.String()
}

// isCommand reports whether a character controls a terminal, or reorders the text around it.
func isCommand(letter rune) bool {
	return unicode.IsControl(letter) || (letter >= '\u202a' && letter <= '\u202e') || (letter >= '\u2066' && letter <= '\u2069')
}

// screen is what an output can show. The zero screen is a file or a pipe.
type screen struct {
	terminal      bool
	colour        bool
	width, height int
}

func screenOf(w io.Writer) screen {
	file, isFile := w.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return screen{}
	}
	// A terminal that cannot tell its size gets lines that are not wrapped.
	width, height, _ := term.GetSize(int(file.Fd()))
	return screen{terminal: true, colour: os.Getenv("NO_COLOR") == "", width: width, height: height}
}

// ink is the parameter of an SGR escape sequence.
type ink string

const (
	bold    ink = "1"
	faint   ink = "2"
	red     ink = "31"
	green   ink = "32"
	yellow  ink = "33"
	magenta ink = "35"
	cyan    ink = "36"
	alarm   ink = "1;37;41"
)

func (s screen) paint(with ink, text string) string {
	if !s.colour || text == "" {
		return text
	}
	return "\x1b[" + string(with) + "m" + text + "\x1b[0m"
}

// wrap breaks text between words so that it fits beside a margin. A long word, such as a URL, stays whole.
func (s screen) wrap(text string, margin int) string {
	const narrowest, widest = 30, 110
	room := min(s.width, widest) - margin
	if room < narrowest {
		return text
	}
	var wrapped strings.Builder
	used := 0
	for i, word := range strings.Split(text, " ") {
		length := utf8.RuneCountInString(word)
		switch {
		case i == 0:
		case used+1+length > room:
			wrapped.WriteString("\n" + strings.Repeat(" ", margin))
			used = 0
		default:
			wrapped.WriteByte(' ')
			used++
		}
		wrapped.WriteString(word)
		used += length
	}
	return wrapped.String()
}
