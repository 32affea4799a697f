package date

import (
	"errors"
	"strings"
	"testing"
)

func calendar(order, months string) Calendar {
	own := Calendar{Order: order, AM: "AM", PM: "PM"}
	for name := range strings.FieldsSeq(months) {
		own.Months = append(own.Months, []string{name})
	}
	return own
}

var (
	american = calendar("mdy", "January February March April May June July August September October November December")
	german   = calendar("dmy", "Januar Februar März April Mai Juni Juli August September Oktober November Dezember")
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"03/04/2031": "2031-03-04", "25/04/2031": "2031-04-25", "Sept. 9th, 2031": "2031-09-09", "Due on the 3rd of March 2031": "2031-03-03",
		"04-Mar-2031": "2031-03-04", "3. März 2031": "2031-03-03", "2031年3月4日 9時05分": "2031-03-04T09:05", "2031/3/4": "2031-03-04",
		"May 7, 2031, 2:05\u202fPM": "2031-05-07T14:05", "May 7, 2031 at 12:05 a.m.": "2031-05-07T00:05", "May 7 2031, 12pm": "2031-05-07T12:00",
		"2031-05-06T14:30:59.000Z": "2031-05-06T14:30", "Tue, 06 May 2031 14:30:00 +0200": "2031-05-06T14:30", "14h30, 6 May 2031": "2031-05-06T14:30",
		"6 May 2031, 14.30 Uhr": "2031-05-06T14:30", "9:15 am 6 May 2031": "2031-05-06T09:15",
	} {
		if got, err := NewList([]Calendar{german}).Parse(text, american); got != want || err != nil {
			t.Errorf("%q gave %q and %v, want %s", text, got, err, want)
		}
	}
	if got, err := NewList(nil).Parse("Geliefert am 03.04.2031 um 12:30", german); got != "2031-04-03T12:30" || err != nil {
		t.Errorf("in German, got %q and %v", got, err)
	}
}

func TestWhatIsUnsureIsRefused(t *testing.T) {
	for text, want := range map[string]error{
		"": errNone, "Yesterday": errNone, "March 4": errNone, "March 2031": errNone, "3/4/31": errNone, "3 boxes 2031": errNone, "3 Ju 2031": errNone,
		"3–5 March 2031": errMore, "1 May 2031 to 2 May 2031": errMore, "1 May 2031 9:00–10:00": errMore, "1/5/20311": errMore, "1 May 2031 $14.30": errMore,
		"30 February 2031": errImpossible, "13/13/2031": errImpossible, "1/5/2574": errImpossible, "1 May 2031 25:00": errImpossible,
		"03.04.2031": errOrder, "1 May 2031, 2:05 in the afternoon": errHalf,
	} {
		if got, err := NewList(nil).Parse(text, american); !errors.Is(err, want) {
			t.Errorf("%q gave %q and %v, want the error that it %v", text, got, err, want)
		}
	}
}

func TestAListMustAgreeWithItself(t *testing.T) {
	for texts, want := range map[[2]string]error{
		{"03/04/2031", "25/04/2031"}: errOrder, {"25/04/2031", "03/04/2031"}: errOrder, {"03/04/2031", "04/25/2031"}: nil,
		{"2031-05-06T14:30Z", "2031-05-06T14:30+09:00"}: errZones,
	} {
		list := NewList(nil)
		_, first := list.Parse(texts[0], american)
		if _, err := list.Parse(texts[1], american); first != nil || !errors.Is(err, want) {
			t.Errorf("%v gave %v and %v, want %v", texts, first, err, want)
		}
	}
}
