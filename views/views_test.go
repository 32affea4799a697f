package views

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestALongListKeepsItsOffenders(t *testing.T) {
	for _, test := range []struct {
		length    int
		offending []int
		want      string
	}{
		{4, []int{1, 2}, "0 [1] [2] 3"},
		{100, nil, "0 1 2 3 4 5 6 7 +92"},
		{100, []int{50, 99}, "0 1 2 3 4 5 6 7 +41 49 [50] 51 +46 98 [99]"},
	} {
		var items, got []string
		for i := range test.length {
			items = append(items, strconv.Itoa(i))
		}
		for _, item := range excerpts(items, test.offending) {
			switch {
			case item.skipped > 0:
				got = append(got, fmt.Sprint("+", item.skipped))
			case item.offending:
				got = append(got, "["+item.text+"]")
			default:
				got = append(got, item.text)
			}
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%d values with %v at fault show as %v, want %s", test.length, test.offending, got, test.want)
		}
	}
}

func TestProseKeepsEveryCharacterButPairedBackticks(t *testing.T) {
	for text, want := range map[string]string{
		"At `goto /<a>`: nothing.": "<p>At <code>goto /&lt;a&gt;</code>: nothing.</p>",
		"It`s odd":                 "<p>It`s odd</p>",
	} {
		var got strings.Builder
		if err := prose(text).Render(t.Context(), &got); err != nil || got.String() != want {
			t.Errorf("%q became %q (%v), want %q", text, got.String(), err, want)
		}
	}
}

func TestAgo(t *testing.T) {
	now := time.Date(2026, time.March, 31, 12, 0, 0, 0, time.UTC)
	for age, want := range map[time.Duration]string{
		-time.Second:        "just now",
		time.Minute:         "1 minute ago",
		179 * time.Minute:   "2 hours ago",
		24 * time.Hour:      "1 day ago",
		30 * 24 * time.Hour: "1 Mar 2026",
	} {
		if got := ago(now.Add(-age), now); got != want {
			t.Errorf("%v ago reads %q, want %q", age, got, want)
		}
	}
}
