package bundle

import (
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"referee/models"
)

func readShort(line string) (models.Step, error) {
	list := newContainer(shapeList, 1)
	list.add(nil, newScalar(shapeText, line, 1))
	r := &reader{}
	return readSteps(r.root(list))[0], r.bundleErr()
}

func TestShortSteps(t *testing.T) {
	for line, want := range map[string]models.Step{
		`goto "/cart?a=1#top"`:                {Action: "goto", URL: "/cart?a=1#top"},
		`  Click   text="Buy now" `:           {Action: "click", Selector: `text="Buy now"`},
		`fill [name="a b"] "say \"hi\"\n"`:    {Action: "fill", Selector: `[name="a b"]`, Value: "say \"hi\"\n"},
		`fill label=Sam's note 'a "b" c'`:     {Action: "fill", Selector: "label=Sam's note", Value: `a "b" c`},
		`type li.editing .edit " C:\Dokü\\"`:  {Action: "type", Selector: "li.editing .edit", Value: ` C:\Dokü\`},
		`select "Lowest price"`:               {Action: "select", Value: "Lowest price"},
		`select #sort ""`:                     {Action: "select", Selector: "#sort"},
		`press Control+A`:                     {Action: "press", Key: "Control+A"},
		`press [name=q] "Enter"`:              {Action: "press", Selector: "[name=q]", Key: "Enter"},
		`wait_for .spinner "Hidden"`:          {Action: "wait_for", Selector: ".spinner", State: "hidden"},
		`wait_for text=Your review is hidden`: {Action: "wait_for", Selector: "text=Your review is hidden"},
		`scroll footer`:                       {Action: "scroll", Selector: "footer"},
		`tab 1`:                               {Action: "tab", Index: 1},
		`observe before`:                      {Action: "observe", Name: "before"},
		`back`:                                {Action: "back"},
	} {
		got, err := readShort(line)
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", line, err, diff)
		}
	}
}

func TestBadShortSteps(t *testing.T) {
	for line, want := range map[string]string{
		``:                         "the step is empty",
		`fill [name=q] hose`:       "in straight quotes",
		`fill text="Name"`:         "in straight quotes",
		`fill a "open\"`:           "in straight quotes",
		`fill "hose"`:              "selector: is missing",
		`select Lowest price`:      "in straight quotes",
		`press [name=q] Enter`:     "the key must be in quotes",
		`wait_for .spinner hidden`: "the state must be in quotes",
		`reload now`:               "takes nothing",
		`goto`:                     "url: is missing",
		`drag a b`:                 "no one-line form",
	} {
		if _, err := readShort(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

func FuzzShortStep(f *testing.F) {
	for _, seed := range []string{`fill a "b"`, `"`, `\`, `a\" "b`, `press '`, "select \u00a0'\\'", "wait_for ()", "tab -1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			return
		}
		if step, err := readShort(text); err == nil && step.Action == "" {
			t.Errorf("%q gave neither a step nor a fault", text)
		}
		if step, err := readShort("fill [name=q] " + strconv.Quote(text)); err != nil || step.Value != text || step.Selector != "[name=q]" {
			t.Errorf("the value %q was read as %+v, %v", text, step, err)
		}
	})
}
